module verdicts

go 1.23
