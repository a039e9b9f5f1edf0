package zhbox

// RestartTimeout gives the program all of the host's time limit again.
func RestartTimeout()
