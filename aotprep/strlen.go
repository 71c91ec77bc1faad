package aotprep

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// strlen replaces the length of a constant string by its count of bytes.
func strlen(f *function) bool {
	changed := false
	for _, in := range f.Instrs() {
		if in.Op != mir.OpMethod || in.Dst == mir.NoValue || mir.MethodAccess(mir.TypeArray, in.Name) != mir.ArrayLen {
			continue
		}
		text, ok := f.constString(in.Args[0])
		if ok && len(in.Args) == 2 {
			repeated, known := f.constString(in.Args[1])
			ok = known && repeated == text
		} else if len(in.Args) > 1 {
			ok = false
		}
		if ok && f.allow(in, "length of a constant string") {
			ssa.BecomeConst(in, mir.Int(int64(len(text))))
			changed = true
		}
	}
	return changed
}

// constString also looks through one newbox StringBox, which gives a string argument back.
func (f *function) constString(v mir.Value) (string, bool) {
	source := f.info().Source(v)
	if source.Op == mir.OpNewBox && source.Name == mir.StringBox && len(source.Args) > 0 && f.types().Types(source.Dst) == mir.Strings {
		v = source.Args[0]
	}
	c, ok := f.info().Const(v)
	return c.Text, ok && c.Type == mir.TypeString
}
