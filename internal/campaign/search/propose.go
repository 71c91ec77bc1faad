package search

import (
	"context"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/mir"
)

// The shares of the proposals, in percent. The rest are mutants.
const (
	freshShare = 30
	twinShare  = 40
)

// rivals is the usual number of candidates of which one is sent.
const rivals = 4

// leanSize is the size above which a parent is ever more likely to be trimmed.
const leanSize = 16

// mostTries bounds the mutants that are made for one proposal.
const mostTries = 12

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
	if slot < len(p.unprobed) {
		c := p.probeInputs(p.unprobed[slot])
		if c != nil {
			return c
		}
	}
	from, parent := p.pool.choose(p)
	share := p.Intn(100)
	if parent == nil || share < freshShare {
		return p.mostNovel()
	}
	var c *Candidate
	if share < freshShare+twinShare && parent.kind != "" {
		c = p.probeEdits(parent, from.family.kind)
	}
	if c == nil {
		c = p.mutant(parent, from.family.kind)
	}
	if c == nil {
		return p.fresh()
	}
	c.from = from
	return c
}

// mostNovel draws a few fresh programs, and returns the one that has, for its size, the most patterns that were seldom sent.
// Choosing mutants in this way finds fewer bugs, as it leads away from the rewrite.
func (p *proposer) mostNovel() (best *Candidate) {
	most := -1
	for range pick.One(p, 1, rivals, rivals) {
		c := p.fresh()
		functions := c.Module.Functions
		if c.tree != nil && len(functions) > 1 {
			functions = functions[1:] // main only supplies inputs
		}
		c.patterns = change.Patterns(functions)
		novelty := 0
		for _, pattern := range c.patterns {
			seen := 1 + p.patterns[pattern]
			novelty += 1e6 / (seen * seen)
		}
		novelty /= c.Module.Size()
		if novelty > most {
			best, most = c, novelty
		}
	}
	return best
}

// fresh draws from the grammar until a program is fit to send.
func (p *proposer) fresh() *Candidate {
	const hopeless = 10_000
	largest := pick.One(p, largestFresh/2, 2*largestFresh/3, largestFresh)
	for range hopeless {
		c := p.settle(tree.Generate(p, p.Generator), largest)
		if c != nil {
			return c
		}
		if p.ctx.Err() != nil {
			break
		}
	}
	return &Candidate{Module: mir.MustParseText("func main() {\nb0:\n  ret\n}")}
}

func (p *proposer) mutant(parent *entry, kind string) *Candidate {
	if parent.tree == nil {
		return p.editedMutant(parent, kind)
	}
	donor := parent
	for range mostTries {
		_, other := p.pool.choose(p)
		if other.tree != nil {
			donor = other
		}
		trims := pick.Chance(p, min(3*(parent.before.Size()-leanSize), 80))
		c := p.settle(parent.tree.Mutate(p, p.Generator, tree.Focus{Kind: kind, Trims: trims}, donor.tree.Program), min(largestMutant, parent.before.Size()+mostGrowth))
		if c != nil {
			return c
		}
	}
	return nil
}

// editedMutant varies a program that has no tree.
func (p *proposer) editedMutant(parent *entry, kind string) *Candidate {
	twins := edit.New(p.ctx, parent.before, parent.after, kind, setup)
	reached := p.run(parent.before).profile.Executed()
	for range 2 * mostTries {
		made, ok := twins.Edit(p)
		if !ok {
			continue
		}
		r := p.run(made.Before)
		if 100*r.profile.Executed() >= leastCoverage*reached && p.isFit(made.Before, r) {
			return &Candidate{Module: made.Before}
		}
	}
	return nil
}
