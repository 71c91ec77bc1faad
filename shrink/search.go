package shrink

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/prepcheck/prepcheck/internal/base/relay"
)

// search is the reducer of MIR and of source alike. S is a program, and E an edit of one.
type search[S, E any] struct {
	ctx  context.Context
	jobs int
	language[S, E]
	best    *S
	answers map[[sha256.Size]byte]bool
}

// language is all that a search knows of what it reduces.
type language[S, E any] interface {
	// candidate returns a program with the edits made; or nil, if that is not worth asking about.
	candidate(s *S, edits []E) *S
	// text is the same for two programs only if they are.
	text(*S) []byte
	// isLarge reports whether trying each edit by itself would take too long.
	isLarge(*S) bool
	holds(*S) bool
	// improved is told each new best program.
	improved(*S)
}

func newSearch[S, E any](ctx context.Context, jobs int, of language[S, E]) *search[S, E] {
	return &search[S, E]{ctx: ctx, jobs: max(jobs, 1), language: of, answers: map[[sha256.Size]byte]bool{}}
}

const leastPatience = 4

// repeat goes round the reductions until none has helped since it was last tried. On a large
// program each soon gives way to the next, and gets more patience only when none of them helps.
func (r *search[S, E]) repeat(reductions []func(*S) []E) {
	patience, gaveWay := leastPatience, false
	for at, idle := 0, 0; r.ctx.Err() == nil; at = (at + 1) % len(reductions) {
		if idle == len(reductions) {
			if !gaveWay {
				return
			}
			patience, gaveWay, idle = 4*patience, false, 0
		}
		before := r.best
		gaveWay = !r.reduce(reductions[at], patience) || gaveWay
		if r.best == before {
			idle++
		} else {
			idle = 1
		}
	}
}

// reduce tries a reduction's edits all together, then in halves, and so on down to one by one.
// It returns false if it stopped short of that, with a large program and more groups than its patience.
func (r *search[S, E]) reduce(red func(*S) []E, patience int) bool {
	edits := red(r.best)
	for size := len(edits); size > 0 && r.ctx.Err() == nil; {
		if len(edits) > patience*size && r.isLarge(r.best) {
			return false
		}
		for start := 0; start < len(edits) && r.ctx.Err() == nil; {
			var groups [][]E
			for at := start; at < len(edits) && len(groups) < r.jobs; at += size {
				groups = append(groups, edits[at:min(at+size, len(edits))])
			}
			accepted := r.try(len(groups), func(i int) *S { return r.candidate(r.best, groups[i]) })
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

// try makes n candidates, takes the first of which the predicate holds, and returns its number or -1.
func (r *search[S, E]) try(n int, candidate func(int) *S) int {
	subjects, keys, verdicts := make([]*S, n), make([][sha256.Size]byte, n), make([]bool, n)
	inParallel(n, func(i int) {
		subjects[i] = candidate(i)
		if subjects[i] != nil {
			keys[i] = sha256.Sum256(r.text(subjects[i]))
		}
	})
	inParallel(n, func(i int) {
		known, asked := r.answers[keys[i]]
		isRepeat := slices.Contains(keys[:i], keys[i])
		verdicts[i] = subjects[i] != nil && !isRepeat && (known || !asked && r.holds(subjects[i]))
	})
	if r.ctx.Err() != nil {
		return -1
	}
	for i, key := range keys {
		r.answers[key] = r.answers[key] || verdicts[i]
	}
	accepted := slices.Index(verdicts, true)
	if accepted >= 0 {
		r.best = subjects[accepted]
		r.improved(r.best)
	}
	return accepted
}

// wasAsked reports whether the predicate has been asked about a program.
func (r *search[S, E]) wasAsked(s *S) bool {
	_, asked := r.answers[sha256.Sum256(r.text(s))]
	return asked
}

func inParallel(n int, do func(int)) {
	var group relay.Group
	for i := 1; i < n; i++ {
		group.Go(func() { do(i) })
	}
	do(0)
	group.Wait()
}
