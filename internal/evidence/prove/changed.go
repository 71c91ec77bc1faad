package prove

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Changed lists the original's functions that need a proof: those that are written differently or are
// gone, and those that are written alike but may not mean the same, as names or declarations have changed.
func (p *Prover) Changed(ctx context.Context) []string {
	sameNames := p.before.allNames() == p.after.allNames() && p.before.Module.Equal(p.after.Module.Declarations)
	var changed []string
	for _, f := range p.before.Module.Functions {
		other := p.after.functions[f.Name]
		if other == nil || !sameBody(f, other) || !sameNames && !p.Prove(ctx, f.Name).Proved {
			changed = append(changed, f.Name)
		}
	}
	return changed
}

// sameBody reports whether two functions are written alike.
func sameBody(a, b *mir.Function) bool {
	sameValue := func(v, w mir.Value) bool {
		return v == mir.NoValue && w == mir.NoValue || v != mir.NoValue && w != mir.NoValue && a.ValueID(v) == b.ValueID(w)
	}
	sameLabel := func(l, m mir.Label) bool { return a.BlockID(l) == b.BlockID(m) }
	sameInstr := func(i, j *mir.Instr) bool {
		return i.Op == j.Op && i.Operator == j.Operator && i.Extern == j.Extern && i.Name == j.Name && i.Const == j.Const &&
			sameValue(i.Dst, j.Dst) && slices.EqualFunc(i.Args, j.Args, sameValue) && slices.EqualFunc(i.Labels, j.Labels, sameLabel) &&
			(i.Op != mir.OpUnsupported || a.InstrText(i) == b.InstrText(j))
	}
	return slices.EqualFunc(a.Params, b.Params, sameValue) && slices.EqualFunc(a.Blocks, b.Blocks, func(x, y *mir.Block) bool {
		return sameLabel(x.Label, y.Label) && slices.EqualFunc(x.Instrs, y.Instrs, sameInstr)
	})
}
