module guards

go 1.23
