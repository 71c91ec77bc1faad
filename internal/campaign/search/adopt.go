package search

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// The generator's large programs have much that the grammar lacks. Where the optimizer
// does something to one that it does to no small program, the search takes that part over.

// stranger is a program that the search did not make, with the kinds of rewrite whose code ran.
type stranger struct {
	module *mir.Module
	kinds  []string
}

// Compare is told what became of a program that the search did not make.
func (s *Search) Compare(r *check.Result) {
	const latest = 8
	if r.Compared && r.Changed && len(r.Findings) == 0 {
		s.others = append(s.others[max(0, len(s.others)+1-latest):], stranger{r.Before, kindsOf(r)})
	}
}

func (s *Search) hasSeen(kind string) bool { return s.Kinds[kind] > 0 }

// Unmatched is the share, in percent, of the latest such programs in which
// the optimizer did nothing that it has also done to one of the search.
func (s *Search) Unmatched() int {
	var unmatched rate
	for _, other := range s.others {
		unmatched.count(len(other.kinds) > 0 && !slices.ContainsFunc(other.kinds, s.hasSeen))
	}
	return unmatched.percent()
}

// Adopt cuts down the smallest such program with a new kind of rewrite, if it is time to. No Propose may be running.
func (s *Search) Adopt(ctx context.Context, checker *check.Checker) {
	// That costs as much as some hundred programs, and a kind beside known ones is most often their side effect.
	const pause, pauseBesideKnown = 400, 8000
	var chosen *mir.Module
	var wanted string
	for _, other := range s.others {
		due := s.adopted + max(pause, s.adopted/2)
		if slices.ContainsFunc(other.kinds, s.hasSeen) {
			due += pauseBesideKnown
		}
		at := slices.IndexFunc(other.kinds, func(kind string) bool { return !s.hasSeen(kind) })
		if at >= 0 && s.Programs >= due && (chosen == nil || other.module.Size() < chosen.Size()) {
			chosen, wanted = other.module, other.kinds[at]
		}
	}
	if chosen != nil {
		s.adopted, s.others = s.Programs, slices.DeleteFunc(s.others, func(other stranger) bool { return other.module == chosen })
		s.enqueuePart(ctx, s.cut(ctx, chosen, wanted, checker))
	}
}

// raised returns a program as a tree that does the same, or nil.
func raised(ctx context.Context, m *mir.Module) *tree.Lowered {
	types := make([][]mir.Type, len(m.Functions))
	for position, f := range m.Functions {
		types[position] = make([]mir.Type, f.NumValues())
	}
	note := func(position int, v mir.Value, c mir.Const) { types[position][v] = max(types[position][v], c.Type) }
	expected, _ := interp.Run(ctx, m, interp.Options{Setup: setup, Observe: note})
	program := tree.Raise(m, func(position int, v mir.Value) mir.Type { return types[position][v] })
	if program == nil {
		return nil
	}
	lowered := program.Lower()
	actual, _ := interp.Run(ctx, lowered.Module, interp.Options{Setup: setup})
	if !outcome.Equivalent(&expected, &actual) {
		return nil
	}
	return lowered
}
