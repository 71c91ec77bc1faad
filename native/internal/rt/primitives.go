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
	TagWeak
)

// The regions of memory. An access that names none may reach any word.
const (
	inLengths = iota // of arrays and maps
	inArrayHeads
	InElements
	inStringHeads
	inMapHeads
	inEntries
	inShapes // a box's word that names its shape
	inSlots  // the first of one for each slot of a box

	NumRegions = inSlots + MostSlots
)

// notGo is nil: these bodies only let the Go compiler and linters check the callers.
var notGo func() word

// Each of these is one operation of the low-level IR.

func load(_ word) word             { return notGo() }
func loadByte(_ word) word         { return notGo() }
func store(_, _ word)              { notGo() }
func storeByte(_, _ word)          { notGo() }
func below(_, _ word) bool         { return notGo() != 0 } // unsigned <
func shiftUnsigned(_, _ word) word { return notGo() }
func divUnsigned(_, _ word) word   { return notGo() }
func trailingZeros(_ word) word    { return notGo() }
func in(_, _ word) word            { return notGo() } // the address, which is in that region
func matches(_, _ word) word       { return notGo() } // a bit for each of the 16 bytes at an address that has this value
func floatEq(_, _ word) bool       { return notGo() != 0 }
func floatLt(_, _ word) bool       { return notGo() != 0 }
func floatLe(_, _ word) bool       { return notGo() != 0 }
func floatAdd(_, _ word) word      { return notGo() }
func floatSub(_, _ word) word      { return notGo() }
func floatMul(_, _ word) word      { return notGo() }
func floatDiv(_, _ word) word      { return notGo() }
func toFloat(_ word) word          { return notGo() }
func toInt(_ word) word            { return notGo() }
func pick(_ bool, _, _ word) word  { return notGo() }      // the first if true; both are evaluated
func likely(_ bool) bool           { return notGo() != 0 } // the same, with a hint
func count(_ bool) word            { return notGo() }      // 1 if true
func static(_ word) word           { return notGo() }      // the address of an offset in the static data
func text(_ string) word           { return notGo() }      // a constant string

// Each emitter provides the rest.

// copyBytes(to, from, n) copies; the two may overlap.
//
//lir:host
func copyBytes(_, _, _ word) { notGo() }

// copyChunk(to, from) copies 16 bytes.
//
//lir:host
func copyChunk(_, _ word) { notGo() }

// fillBytes(to, value, n) sets n bytes.
//
//lir:host
func fillBytes(_, _, _ word) { notGo() }

// memoryStart is the first address that the runtime may use, a multiple of 16.
//
//lir:host
func memoryStart() word { return notGo() }

// memoryEnd is the address after the last that the runtime may use.
//
//lir:host
func memoryEnd() word { return notGo() }

// growMemory tries to add that many pages of 64 KiB.
//
//lir:host
func growMemory(_ word) bool { return notGo() != 0 }

// hostWrite(stream, from, n) prints. It returns how many bytes to gather before the
// next call, or -1 if it failed.
//
//lir:host
func hostWrite(_, _, _ word) word { return notGo() }

// hostInput(to) copies the run's input.
//
//lir:host
func hostInput(_ word) { notGo() }

// hostFloatText(to, bits) writes the text of a float, and returns its length.
//
//lir:host
func hostFloatText(_, _ word) word { return notGo() }

// hostInterrupted reports whether the run is to stop.
//
//lir:host
func hostInterrupted() bool { return notGo() != 0 }

// hostEnd(end, trap, from, n, trace, traceBytes) says how the run ends. The first bytes are the
// returned value as Finish encodes it, or else a message. The trace has a word for each place, the innermost last.
//
//lir:host
func hostEnd(_, _, _, _, _, _ word) { notGo() }

// hostAbort leaves the run, after hostEnd.
//
//lir:host
//lir:stops
func hostAbort() { notGo() }
