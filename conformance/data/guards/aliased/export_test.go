package aliased

var Set = set
