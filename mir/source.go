package mir

import (
	"fmt"
	"slices"
)

// Source is the place in Hakorune source that an instruction was lowered from. No file of MIR keeps it.
type Source struct {
	Path string
	// Line counts from 1. It is 0 if the place is not known.
	Line int
	// Variable is the variable that the result is assigned to, if any.
	Variable string
}

// Known reports whether s is a place.
func (s Source) Known() bool { return s.Line > 0 }

// String is "PATH:LINE", or empty if the place is not known.
func (s Source) String() string {
	if !s.Known() {
		return ""
	}
	return fmt.Sprintf("%s:%d", s.Path, s.Line)
}

// Source returns where the instruction came from. It is kept with the spelling, so that an Instr stays small.
func (in *Instr) Source() Source {
	if in.origin == nil || in.origin.source == nil {
		return Source{}
	}
	return *in.origin.source
}

// SetSource records where the instruction came from.
func (in *Instr) SetSource(source Source) {
	changed := origin{op: NumOps} // the spelling of no instruction
	if in.origin != nil {
		changed = *in.origin // clones share theirs
	}
	changed.source = &source
	in.origin = &changed
}

// forgetSpelling keeps nothing of the origin but the source.
func (in *Instr) forgetSpelling() {
	source := in.Source()
	in.origin = nil
	if source.Known() {
		in.SetSource(source)
	}
}

// Variable returns the source variable that a value stands for, or "". def defines it, and is nil for a parameter.
func (f *Function) Variable(def *Instr, v Value) string {
	if def != nil {
		return def.Source().Variable
	}
	position := slices.Index(f.Params, v)
	if position < 0 || len(f.ParamNames) != len(f.Params) { // a parameter has been added or removed
		return ""
	}
	return f.ParamNames[position]
}

// FromSource reports whether the module was lowered from Hakorune source.
func (m *Module) FromSource() bool { return len(m.Functions) > 0 && m.Functions[0].FromSource }

// InheritSource gives m, which an optimizer made of original, the sources that it lost on the way.
// It goes by the ids of values, which optimizers mostly keep.
func (m *Module) InheritSource(original *Module) {
	if !original.FromSource() {
		return
	}
	byName := original.ByName()
	for _, f := range m.Functions {
		position, kept := byName[f.Name]
		if kept && !f.FromSource {
			f.inheritSource(original.Functions[position])
		}
	}
}

func (f *Function) inheritSource(original *Function) {
	f.FromSource, f.ParamNames = true, original.ParamNames
	sources := map[int64]Source{}
	for _, in := range original.Instrs() {
		if in.Dst != NoValue {
			sources[original.ValueID(in.Dst)] = in.Source()
		}
	}
	for _, in := range f.Instrs() {
		if in.Dst != NoValue && !in.Source().Known() {
			in.SetSource(sources[f.ValueID(in.Dst)])
		}
	}
}
