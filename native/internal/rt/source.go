// Package rt is the runtime of native code: arrays, maps, strings, user boxes,
// printing and the garbage collector, all in the compiled code's own memory.
//
// It is written once, in the subset of Go that lir.FromGo translates, and goes
// through both emitters. The Go compiler checks it, but it never runs as Go.
// Lowered MIR calls the exported functions. A MIR value is two words: a tag,
// which is its mir.Type, and its bits or address.
package rt

import "embed"

// Source holds the files of the runtime.
//
//go:embed array*.go box.go checked.go collect*.go externs.go heap.go helpers.go input.go map*.go methods.go
//go:embed operators.go primitives.go run.go sort.go speculation.go string*.go text.go trace.go weak.go
var Source embed.FS
