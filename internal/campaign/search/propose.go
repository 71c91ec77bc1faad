package search

import (
	"context"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/program/profile"
)

// The shares of the proposals, in percent.
const (
	// cutShare is that of cuts, where the parent is no core yet.
	cutShare = 80
	// leastFresh is that of programs from the grammar. It grows to mostFresh if the optimizer changes all of those, as the pool then has little to add.
	leastFresh, mostFresh = 32, 55
	// siblingShare is that of those among them which have the recipe of a program in the pool.
	siblingShare = 50
	// twinShare is that of twin edits among the rest. What is left are mutants.
	twinShare = 60
	// wasteShare is that of the programs which may have more code without effect than their parents.
	wasteShare = 12
)

// leanSize is the cost below which a program is no better a parent for being smaller.
const leanSize = 16

// proposer makes one proposal. It only reads the search.
type proposer struct {
	*Search
	pick.Source
	ctx     context.Context
	profile profile.Profile
}

func (s *Search) newProposer(ctx context.Context, source pick.Source) *proposer {
	return &proposer{s, source, ctx, s.Generator.Profile()}
}

func (p *proposer) propose(slot int) *Candidate {
	var c *Candidate
	if slot < len(p.unprobed) {
		c = p.probeInputs(p.unprobed[slot])
	}
	if c == nil && !pick.Chance(p, leastFresh+(mostFresh-leastFresh)*p.changesFresh.percent()/100) {
		c = p.proposeVariant()
	}
	if c == nil {
		c = p.fresh(p.chooseRecipe(), pick.One(p, 1, freshRivals, freshRivals))
	}
	return c
}

// chooseRecipe often takes one that has led to a rewrite. Its programs have much that mutants of one program come by slowly.
func (p *proposer) chooseRecipe() *tree.Recipe {
	from, found := p.pool.choose(p)
	if found && from.recipe != nil && pick.Chance(p, siblingShare*(100-p.changesFresh.percent())/100) {
		return from.recipe
	}
	return p.anyRecipe()
}

func (p *proposer) proposeVariant() *Candidate {
	from, found := p.pool.choose(p)
	if !found {
		return nil
	}
	if from.isCore() || !pick.Chance(p, cutShare) {
		return p.vary(from)
	}
	c := p.cutDown(from)
	if c != nil {
		c.generation, c.recipe, c.cuts, c.isCut = from.generation, from.recipe, from.cuts, true
	} else {
		c = p.vary(from)
	}
	if c != nil {
		c.cutFrom = from
	}
	return c
}

func (p *proposer) vary(from parent) *Candidate {
	var c *Candidate
	if len(from.kinds) > 0 && pick.Chance(p, twinShare) {
		c = p.probeEdits(from.entry, from.family.kind)
	}
	if c == nil {
		c = p.mutant(from)
	}
	if c != nil {
		c.from, c.generation, c.recipe = from, from.generation+1, from.recipe
	}
	return c
}
