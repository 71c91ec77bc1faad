package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	mutation "github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

const (
	// A module is shaken if it is small, and larger than most failures need.
	leastShaken, largestShaken = 6, 40
	mutantsMade                = 300
	// Of the variants that come out smaller, so many are offered that end as the module does, and so many that do not.
	alikeOffered, unlikeOffered = 12, 16
)

// shake looks for a way out of a local minimum. It gives instructions other operands,
// after which the old ones may not be needed, and tries the search's random edits.
func (r *reducer) shake() {
	s := r.best
	if s.Size() < leastShaken || s.Size() > largestShaken {
		return
	}
	var alike, unlike []*subject
	seen := map[string]bool{}
	for _, m := range append(s.substituted(), r.mutants(s)...) {
		if m.Size() >= s.Size() || seen[m.Text()] {
			continue
		}
		seen[m.Text()] = true
		switch offer := r.admit(m); {
		case offer == nil || r.wasAsked(offer):
		case outcome.Identical(&s.outcome, &offer.outcome):
			alike = append(alike, offer)
		case offer.runsAll():
			unlike = append(unlike, offer)
		}
	}
	// An edit that keeps the outcome is likely to keep the failure, so the boldest come first. Of the others, the gentlest do.
	slices.SortStableFunc(alike, func(a, b *subject) int { return a.cost - b.cost })
	slices.SortStableFunc(unlike, func(a, b *subject) int { return b.Size() - a.Size() })
	for _, offer := range slices.Concat(alike[:min(len(alike), alikeOffered)], unlike[:min(len(unlike), unlikeOffered)]) {
		if r.try(1, func(int) *subject { return offer }) >= 0 {
			return
		}
	}
}

// runsAll reports whether all runs but for a few instructions, such as a return that only the wrong program reaches.
func (s *subject) runsAll() bool {
	const few = 2
	return s.Size()-s.profile.Executed() <= few
}

// substituted returns the valid modules in which the readers of one result read another scalar.
func (s *subject) substituted() (all []*mir.Module) {
	for at, in := range s.instrs {
		values := s.values()[at.function]
		if !s.isUsed(at, in) {
			continue
		}
		for other, seen := range values {
			bothScalar := (seen.last.Type.Set() | values[in.Dst].last.Type.Set()).Within(mir.Scalars)
			if !seen.defined || mir.Value(other) == in.Dst || !bothScalar && seen.last.Type != values[in.Dst].last.Type {
				continue
			}
			m := s.edited([]edit{func(d *draft) { d.replace(d.Functions[at.function], in.Dst, mir.Value(other)) }})
			if m != nil {
				all = append(all, m)
			}
		}
	}
	return all
}

func (r *reducer) mutants(s *subject) (all []*mir.Module) {
	setup := r.Setup
	setup.Limits = s.limitsForEdits()
	mutator, source := mutation.New(r.ctx, s.Module, s.Module, "", setup), gen.Seed(0, 0)
	for range mutantsMade {
		made, ok := mutator.Edit(source)
		if !ok {
			continue
		}
		m := made.Before.Clone()
		for i, f := range m.Functions {
			s.deleteFreed(i, f)
		}
		all = append(all, m)
	}
	return all
}

// deleteFreed deletes, in a copy of a function, what has lost its last use.
// What nothing used before may be the very point of the program, so it stays.
func (s *subject) deleteFreed(position int, f *mir.Function) {
	uses := s.uses()[position]
	ssa.DeleteUnused(f, func(in *mir.Instr) bool { return (int(in.Dst) >= len(uses) || uses[in.Dst] > 0) && onlyComputes(in) })
}
