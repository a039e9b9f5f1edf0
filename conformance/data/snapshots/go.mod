module snapshots

go 1.23
