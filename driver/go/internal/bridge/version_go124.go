//go:build go1.24

package bridge

const isModelled = false
