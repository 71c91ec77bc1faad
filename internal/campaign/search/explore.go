package search

import (
	"context"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

// Explore is a search without a pool, for a fuzzer that keeps its own, as go test -fuzz does.
// The source's first section draws a program, and each further one may mutate it. try is given
// that program, and then those near it that differ locally, until it returns an error.
func Explore(ctx context.Context, source gen.Source, settings Settings, try func(*mir.Module) (*check.Result, error)) error {
	const mutations = 8
	s := New(settings)
	p := s.newProposer(ctx, source)
	source.Section()
	c := p.fresh(p.anyRecipe(), 1)
	for range mutations {
		source.Section()
		if c.tree == nil || !pick.Chance(source, 40) {
			continue
		}
		lowered := c.tree.Mutate(p, p.Generator, tree.Anything, 1, c.tree.Program).Lower()
		if lowered.Module.Size() > largestMutant {
			continue
		}
		mutant := p.settle(lowered, leastOfMutant)
		if mutant != nil {
			c = mutant
		}
	}
	r, err := try(c.Module)
	if err != nil || !r.Changed {
		return err
	}
	l := lesson{Candidate: c}
	l.study(r)
	e := l.entry
	if e == nil || len(e.kinds) == 0 {
		return nil
	}
	source.Section()
	for _, near := range []*Candidate{p.probeInputs(e), p.probeEdits(e, "")} {
		if near != nil && err == nil {
			_, err = try(near.Module)
		}
	}
	return err
}
