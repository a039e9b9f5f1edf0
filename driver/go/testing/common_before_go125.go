//go:build !go1.25

package testing

type since125 interface{}
