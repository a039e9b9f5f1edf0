package abi

// The gc compiler works these out itself.

import "internal/zhbox"

func FuncPCABI0(f any) uintptr { return FuncPCABIInternal(f) }

func FuncPCABIInternal(f any) uintptr {
	_, word := zhbox.Split(f)
	return zhbox.FuncPC(word)
}
