// Package shrink reduces a module to a small one of which a predicate still holds.
//
// It knows MIR, and nothing about the predicate. Each reduction proposes edits,
// and the reducer tries them in ever smaller groups, large cuts first. Candidates
// are valid, and are run on the interpreter first: the predicate, which may be
// slow, is never asked about one that loops for ever, newly traps or leaves the
// profile, nor twice about the same one.
package shrink

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/prepcheck/prepcheck/internal/profile"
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
	r := &reducer{Options: options, ctx: ctx, holds: holds, answers: map[[sha256.Size]byte]bool{}}
	r.Jobs = max(r.Jobs, 1)
	r.best = r.examine(m, options.Setup.Limits)
	r.Profile = r.Profile.With(r.Profile.Outside(m, r.best.profile))
	r.tryWhole(func(m *mir.Module) { m.DropHints() })
	r.endEarly()
	for {
		r.repeat(cuts)
		// Constants come last, as they rarely open the way for a cut.
		size, edges := r.best.Size(), r.best.edges()
		r.repeat(polish)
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
	Options
	ctx     context.Context
	holds   Predicate
	best    *subject
	answers map[[sha256.Size]byte]bool
}

// A module is large if trying each edit by itself, at a cost that grows with the module, would take too long.
const (
	largeSize     = 1500
	leastPatience = 4
)

// repeat goes round the reductions until none has helped since it was last tried. On a large
// module each soon gives way to the next, and gets more patience only when none of them helps.
func (r *reducer) repeat(reductions []reduction) {
	patience, gaveWay := leastPatience, false
	for at, idle := 0, 0; r.ctx.Err() == nil; at = (at + 1) % len(reductions) {
		if idle == len(reductions) {
			if !gaveWay {
				return
			}
			patience, gaveWay, idle = 4*patience, false, 0
		}
		before := r.best
		if gaveWay = !r.reduce(reductions[at], patience) || gaveWay; r.best == before {
			idle++
		} else {
			idle = 1
		}
	}
}

// reduce tries a reduction's edits all together, then in halves, and so on down to one by one.
// It returns false if it stopped short of that, with a large module and more groups than its patience.
func (r *reducer) reduce(red reduction, patience int) bool {
	edits := red(r.best)
	for size := len(edits); size > 0 && r.ctx.Err() == nil; {
		if len(edits) > patience*size && r.best.Size() > largeSize {
			return false
		}
		for start := 0; start < len(edits) && r.ctx.Err() == nil; {
			var groups [][]edit
			for at := start; at < len(edits) && len(groups) < r.Jobs; at += size {
				groups = append(groups, edits[at:min(at+size, len(edits))])
			}
			accepted := r.try(len(groups), func(i int) *subject { return r.candidate(r.best, groups[i]) })
			if accepted < 0 {
				start += size * len(groups)
				continue
			}
			// The edits that were made are gone from the list, so the next ones now stand where they stood.
			start, edits = start+size*accepted, red(r.best)
		}
		if size == 1 {
			break
		}
		size = (min(size, len(edits)) + 1) / 2
	}
	return true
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

// try makes n candidates, takes the first of which the predicate holds, and returns its number or -1.
func (r *reducer) try(n int, candidate func(int) *subject) int {
	subjects, keys, verdicts := make([]*subject, n), make([][sha256.Size]byte, n), make([]bool, n)
	inParallel(n, func(i int) {
		if subjects[i] = candidate(i); subjects[i] != nil {
			keys[i] = sha256.Sum256(subjects[i].JSON())
		}
	})
	inParallel(n, func(i int) {
		known, asked := r.answers[keys[i]]
		isRepeat := slices.Contains(keys[:i], keys[i])
		verdicts[i] = subjects[i] != nil && !isRepeat && (known || !asked && r.holds(r.ctx, subjects[i].Module))
	})
	if r.ctx.Err() != nil {
		return -1
	}
	for i, key := range keys {
		r.answers[key] = r.answers[key] || verdicts[i]
	}
	accepted := slices.Index(verdicts, true)
	if accepted >= 0 {
		if r.best = subjects[accepted]; r.Progress != nil {
			r.Progress(r.best.Module)
		}
	}
	return accepted
}

func inParallel(n int, do func(int)) {
	var group sync.WaitGroup
	for i := 1; i < n; i++ {
		group.Go(func() { do(i) })
	}
	do(0)
	group.Wait()
}

// tryWhole tries a change that makes the module no smaller.
func (r *reducer) tryWhole(change func(*mir.Module)) {
	m := r.best.Clone()
	if change(m); !slices.Equal(m.JSON(), r.best.JSON()) && mir.Validate(m) == nil {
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
	if was := r.best.outcome; was.Conclusive() && (!s.outcome.Conclusive() || s.outcome.End == outcome.Trapped && was.End != outcome.Trapped) {
		return nil
	}
	if r.Profile.Outside(m, s.profile) != 0 {
		return nil
	}
	return s
}
