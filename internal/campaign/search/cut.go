package search

import (
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/setting"
)

// A small program is cheaper to send, and more of its mutants change something that matters. So a program is
// cut down before it is varied, for as long as the optimizer makes the same rewrite. What is left is a core.

// mostCuts is how many cuts of a program may fail before it is taken for a core.
const mostCuts = 6

// cutDown returns a smaller program, or nil if it finds none.
func (p *proposer) cutDown(from parent) *Candidate {
	focus := p.focusOf(from)
	if from.cuts < 2 || from.generation > 0 && from.cuts < mostCuts-1 {
		// The boldest cut leaves only what the rewrite seems to rest on.
		bold, program := focus, setting.New(p.ctx, from.before, setup)
		for _, site := range focus.Rewritten {
			bold.With = append(program.Support(site), bold.With...)
		}
		c := p.cutSteps(from, bold, math.MaxInt)
		if c != nil {
			return c
		}
	}
	return p.cutSteps(from, focus, pick.One(p, 1, 1, 2, 3))
}

// cutSteps takes up to that many parts out of a program, and spares the focus.
func (p *proposer) cutSteps(from parent, focus tree.Focus, steps int) (best *Candidate) {
	const patience = 14
	program, size, mostWaste := from.tree.Focused(focus), from.before.Size(), waste(from.before)
	for failed := 0; failed < patience && steps > 0; failed++ {
		smaller := program.Cut(p, p.Generator).Lower()
		if smaller.Module.Size() >= size || waste(smaller.Module) > mostWaste {
			continue
		}
		c := p.settle(smaller, leastOfMutant)
		if c != nil && c.Module.Size() < size {
			best, program, size = c, c.tree.Program, c.Module.Size()
			failed, steps = 0, steps-1
		}
	}
	return best
}

// noteCuts records how far a new entry, and the one that it may be cut from, are from being cores.
func (l *lesson) noteCuts() {
	const superseded, smallGrowth = 100, 7
	switch {
	case l.isCut && l.entry != nil && slices.Contains(l.entry.kinds, l.cutFrom.family.kind):
		l.entry.cuts, l.cutFrom.cuts = l.cuts, mostCuts
		l.cutFrom.tried += superseded
	case l.isCut:
		l.cutFrom.cuts++
	case l.cutFrom.entry != nil: // there was nothing to cut
		l.cutFrom.cuts = mostCuts
	}
	if l.entry == nil || l.from.entry == nil {
		return
	}
	l.entry.cuts = mostCuts
	if l.Module.Size() > l.from.before.Size()+smallGrowth || l.from.cuts < mostCuts {
		l.entry.cuts = mostCuts - 2
	}
}
