package rt

type word = int64

// The tags.
const (
	TagNull = iota
	TagBool
	TagInt
	TagFloat
	TagString
	TagArray
	TagMap
	TagBox
)

const notGo = "the runtime only runs as native code"

// Each of these is one operation of the low-level IR.

func load(_ word) word             { panic(notGo) }
func loadByte(_ word) word         { panic(notGo) }
func store(_, _ word)              { panic(notGo) }
func storeByte(_, _ word)          { panic(notGo) }
func below(_, _ word) bool         { panic(notGo) } // unsigned <
func shiftUnsigned(_, _ word) word { panic(notGo) }
func divUnsigned(_, _ word) word   { panic(notGo) }
func floatEq(_, _ word) bool       { panic(notGo) }
func floatLt(_, _ word) bool       { panic(notGo) }
func floatLe(_, _ word) bool       { panic(notGo) }
func floatAdd(_, _ word) word      { panic(notGo) }
func floatSub(_, _ word) word      { panic(notGo) }
func floatMul(_, _ word) word      { panic(notGo) }
func floatDiv(_, _ word) word      { panic(notGo) }
func toFloat(_ word) word          { panic(notGo) }
func toInt(_ word) word            { panic(notGo) }
func pick(_ bool, _, _ word) word  { panic(notGo) } // the first if true; both are evaluated
func count(_ bool) word            { panic(notGo) } // 1 if true
func static(_ word) word           { panic(notGo) } // the address of an offset in the static data
func text(_ string) word           { panic(notGo) } // a constant string

// Each emitter provides the rest.

// copyBytes(to, from, n) copies; the two may overlap.
//
//lir:host
func copyBytes(_, _, _ word) { panic(notGo) }

// fillBytes(to, value, n) sets n bytes.
//
//lir:host
func fillBytes(_, _, _ word) { panic(notGo) }

// memoryStart is the first address that the runtime may use, a multiple of 16.
//
//lir:host
func memoryStart() word { panic(notGo) }

// memoryEnd is the address after the last that the runtime may use.
//
//lir:host
func memoryEnd() word { panic(notGo) }

// growMemory tries to add that many pages of 64 KiB.
//
//lir:host
func growMemory(_ word) bool { panic(notGo) }

// hostWrite(from, n) prints. It returns how many bytes to gather before the
// next call, or -1 if it failed.
//
//lir:host
func hostWrite(_, _ word) word { panic(notGo) }

// hostFloatText(to, bits) writes the text of a float, and returns its length.
//
//lir:host
func hostFloatText(_, _ word) word { panic(notGo) }

// hostInterrupted reports whether the run is to stop.
//
//lir:host
func hostInterrupted() bool { panic(notGo) }

// hostEnd(end, trap, from, n) says how the run ends. The bytes are the returned
// value as Finish encodes it, or else a message.
//
//lir:host
func hostEnd(_, _, _, _ word) { panic(notGo) }

// hostAbort leaves the run, after hostEnd.
//
//lir:host
//lir:stops
func hostAbort() { panic(notGo) }
