// Package shrink reduces a module, or a source program, to a small one of which a predicate still holds.
//
// It knows both languages, and nothing about the predicate. Each reduction proposes edits,
// and the reducer tries them in ever smaller groups, large cuts first. Candidates
// are valid, and are run on the interpreter first: the predicate, which may be
// slow, is never asked about one that loops for ever, newly traps or leaves the
// profile, nor twice about the same one.
package shrink

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Predicate reports whether a module is still of interest. It must not change the module.
type Predicate func(context.Context, *mir.Module) bool

// Options configures Shrink.
type Options struct {
	// Jobs is the number of candidates tried at once. The result does not depend on it.
	Jobs int
	// Setup is how the module is run.
	Setup outcome.Setup
	// Profile is what every candidate keeps to, apart from the traits that the module has already.
	Profile profile.Profile
	// Progress, if set, is told each smaller module.
	Progress func(best *mir.Module)
}

// Shrink returns the smallest module found of which the predicate holds, as it
// must of m. If ctx ends, it returns the best so far.
func Shrink(ctx context.Context, m *mir.Module, holds Predicate, options Options) *mir.Module {
	r := newReducer(ctx, holds, options)
	r.best = r.examine(m, options.Setup.Limits)
	r.Profile = r.Profile.With(r.Profile.Outside(m, r.best.profile))
	r.tryWhole(func(m *mir.Module) { m.DropHints() })
	r.endEarly()
	for {
		r.repeat(cuts)
		// Constants come last, as they rarely open the way for a cut.
		size, edges := r.best.Size(), r.best.edges()
		r.repeat(polish)
		if r.best.Size() == size {
			r.shake()
		}
		if r.best.Size() == size && r.best.edges() == edges {
			break
		}
	}
	for _, respell := range respellings {
		r.tryWhole(respell)
	}
	return r.best.Module
}

type reducer struct {
	*search[subject, edit]
	Options
	predicate Predicate
}

func newReducer(ctx context.Context, holds Predicate, options Options) *reducer {
	r := &reducer{Options: options, predicate: holds}
	r.search = newSearch(ctx, options.Jobs, r)
	return r
}

// A module is large if trying each edit by itself, at a cost that grows with the module, would take too long.
const largeSize = 1500

func (*reducer) text(s *subject) []byte  { return s.JSON() }
func (*reducer) isLarge(s *subject) bool { return s.Size() > largeSize }
func (r *reducer) holds(s *subject) bool { return r.predicate(r.ctx, s.Module) }

func (r *reducer) improved(s *subject) {
	if r.Progress != nil {
		r.Progress(s.Module)
	}
}

// endEarly looks, by bisection, for the first place at which the largest function can return.
// In a long program a bug tends to show many times, and all after the first time can go.
func (r *reducer) endEarly() {
	whole := r.best
	returns := earlyReturns(whole)
	const closeEnough = 8 // other cuts do better from there
	for low, high := 0, len(returns); high-low > max(high/closeEnough, largeSize/closeEnough) && r.ctx.Err() == nil; {
		middle := (low + high) / 2
		if r.try(1, func(int) *subject { return r.candidate(whole, returns[middle:middle+1]) }) < 0 {
			low = middle
		} else {
			high = middle
		}
	}
}

// tryWhole tries a change that makes the module no smaller.
func (r *reducer) tryWhole(change func(*mir.Module)) {
	m := r.best.Clone()
	change(m)
	if !slices.Equal(m.JSON(), r.best.JSON()) && mir.Validate(m) == nil {
		r.try(1, func(int) *subject { return r.admit(m) })
	}
}

// candidate returns a subject with the edits made; or nil, if that is not worth asking about.
func (r *reducer) candidate(s *subject, edits []edit) *subject {
	m := s.edited(edits)
	if m == nil || cost(m) >= r.best.cost {
		return nil
	}
	return r.admit(m)
}

// admit rules out a module that no longer ends, that traps where the best did not, or that leaves the profile.
func (r *reducer) admit(m *mir.Module) *subject {
	s := r.examine(m, r.best.limitsForEdits())
	was := r.best.outcome
	if was.Conclusive() && (!s.outcome.Conclusive() || s.outcome.End == outcome.Trapped && was.End != outcome.Trapped) {
		return nil
	}
	if r.Profile.Outside(m, s.profile) != 0 {
		return nil
	}
	return s
}
