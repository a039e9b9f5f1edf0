package registry

var Count int
var Names []string

func Add(name string) int { Count++; Names = append(Names, name); return Count }
