package setting

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Context says very roughly what an instruction works on. An optimizer tends to have other rules for each.
type Context uint8

// The contexts. Of several, the last counts.
const (
	Ints Context = iota
	OtherScalars
	Calls
	Objects
	Trips     // a value that a loop carries
	Recursion // or that a function passes to itself
)

// Context returns that of an instruction.
func (p *Program) Context(instr *mir.Instr) (found Context) {
	site := p.byInstr[instr]
	if site == nil {
		return Ints
	}
	for _, in := range site.slice(2) {
		found = max(found, in.context())
	}
	return found
}

func (in *item) context() Context {
	isOtherScalar := func(f flow) bool {
		return f.from.is(mir.OpConst) && f.from.Const.Type.Set().Within(mir.Floats|mir.Strings)
	}
	switch {
	case slices.ContainsFunc(in.sources, func(f flow) bool { return f.way == fromItself }):
		return Recursion
	case in.Placed == nil:
		return Ints
	case slices.ContainsFunc(in.sources, func(f flow) bool { return f.way == fromLastTrip }):
		return Trips
	case len(in.callees) > 0 && in.side.Position > 0:
		return Calls
	case in.Op == mir.OpMethod || in.Op == mir.OpFieldGet || in.Op == mir.OpFieldSet:
		return Objects
	case slices.ContainsFunc(in.sources, isOtherScalar):
		return OtherScalars
	}
	return Ints
}
