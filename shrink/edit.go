package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// edit changes a clone of the module that it was proposed for. So that edits
// can be combined, it leaves every instruction at its site: what would move one waits in a draft.
type edit func(*draft)

// reduction proposes edits.
type reduction = func(*subject) []edit

type draft struct {
	*mir.Module
	replaced map[*mir.Function]ssa.Substitution
	deleted  map[*mir.Instr]bool
	later    []func()
	// keepsOperands leaves in place what only the deleted instructions used.
	keepsOperands bool
	// mergesBlocks joins the blocks that the edits have left in a row.
	mergesBlocks bool
}

func (d *draft) delete(at site) {
	_, in := at.in(d.Module)
	d.deleted[in] = true
}

// replace makes the users of a value use another.
func (d *draft) replace(f *mir.Function, v, with mir.Value) {
	if d.replaced[f] == nil {
		d.replaced[f] = ssa.NewSubstitution(f)
	}
	s := d.replaced[f]
	if s.Resolve(with) != v && s[v] == mir.NoValue {
		s[v] = with
	}
}

// edited returns a clone with the edits made, and without what only the parts
// that they removed needed; or nil, if that is not valid.
func (s *subject) edited(edits []edit) *mir.Module {
	d := &draft{Module: s.Clone(), replaced: map[*mir.Function]ssa.Substitution{}, deleted: map[*mir.Instr]bool{}}
	functions := slices.Clone(d.Functions)
	for _, e := range edits {
		e(d)
	}
	for _, finish := range d.later {
		finish()
	}
	for i, f := range functions {
		ssa.DeleteIf(f, func(in *mir.Instr) bool { return d.deleted[in] })
		d.replaced[f].Apply(f)
		ssa.DeleteUnreachable(f)
		if d.mergesBlocks && mir.ValidateFunction(f) == nil {
			ssa.MergeBlocks(f)
		}
		if !d.keepsOperands {
			s.deleteFreed(i, f)
		}
		f.MarkEdited()
	}
	if mir.Validate(d.Module) != nil {
		return nil
	}
	return d.Module
}

// onlyComputes reports whether an instruction is likely to have no effect but its result, or a trap.
func onlyComputes(in *mir.Instr) bool {
	switch in.Op {
	case mir.OpMethod:
		effects := mir.Pure
		for t := range mir.AnyType.Each() {
			for _, row := range mir.Methods(t, in.Name) {
				effects |= row.Effects
			}
		}
		return !effects.Has(mir.Changes) && in.Name != "birth"
	case mir.OpCall:
		row := mir.ExternNamed(in.Name)
		return row != nil && !row.Effects.Has(mir.Changes)
	default:
		return in.Op == mir.OpNewBox || in.Dst != mir.NoValue && !in.Op.Effects().Has(mir.Changes)
	}
}

// mostLocalWork bounds, in steps and instructions, the running of edited modules one by one.
const mostLocalWork = 5_000_000

// harmless narrows a reduction to the edits that, each alone, leave the outcome as it is.
// They are found without the predicate, and tend to be acceptable all at once.
func harmless(red reduction) reduction {
	return func(s *subject) []edit {
		edits := red(s)
		if !s.outcome.Conclusive() || int64(len(edits))*(s.profile.Steps+10*int64(s.Size())) > mostLocalWork {
			return nil
		}
		return slices.DeleteFunc(edits, func(e edit) bool {
			m := s.edited([]edit{e})
			if m == nil {
				return true
			}
			ended, _ := s.reducer.run(m, s.limitsForEdits(), nil)
			return !outcome.Identical(&s.outcome, &ended)
		})
	}
}
