package search

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/setting"
	"github.com/prepcheck/prepcheck/mir"
)

// freshRivals is the usual number of programs from the grammar of which one is sent.
const freshRivals = 6

// draft is a program that has not been run yet, with the patterns that it would be sent for.
type draft struct {
	*tree.Lowered
	patterns []uint64
	novelty  int
	// with is the instruction that brought the first pattern about, or nil.
	with *mir.Instr
}

// mostNovel returns the first of the drafts, by novelty, that is fit to send; or nil.
func (p *proposer) mostNovel(drafts []draft, least int) *Candidate {
	slices.SortStableFunc(drafts, func(a, b draft) int { return b.novelty - a.novelty })
	for _, d := range drafts {
		c := p.settle(d.Lowered, least)
		if c != nil {
			c.patterns = d.patterns
			return c
		}
	}
	return nil
}

// allSettings lists the patterns round each instruction. They are far more than Variety's, and take longer to find.
func (p *proposer) allSettings(lowered *tree.Lowered) (all []uint64) {
	program := setting.New(p.ctx, lowered.Module, setup)
	for _, f := range lowered.Subjects() {
		for _, in := range f.Instrs() {
			if in.Op == mir.OpConst || in.Op == mir.OpJump || mir.IsPrint(in.Name) {
				continue
			}
			for _, aspect := range []setting.Aspect{setting.Sources, setting.Guards, setting.Memory} {
				for _, pattern := range program.Patterns(in, aspect) {
					if pattern.Weight > setting.Fine {
						all = append(all, pattern.Hash)
					}
				}
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// freshDraft rates a program by the patterns in it that were seldom sent, for its size.
func (p *proposer) freshDraft(lowered *tree.Lowered) draft {
	d := draft{Lowered: lowered}
	if p.isBarren {
		d.patterns = p.allSettings(lowered)
	} else {
		d.patterns = setting.Variety(lowered.Subjects())
	}
	for _, pattern := range d.patterns {
		seen := 1 + p.patterns[pattern]
		d.novelty += 1e6 / (seen * seen)
	}
	d.novelty /= lowered.Module.Size()
	return d
}

func (p *proposer) anyRecipe() *tree.Recipe { return tree.AnyRecipe(p, p.Generator) }

// draw makes a program from the grammar. The mutators know further forms, so some have a turn.
func (p *proposer) draw(recipe *tree.Recipe, changes int) *tree.Program {
	program := tree.Generate(p, p.Generator, recipe)
	if changes == 0 {
		return program
	}
	return program.Mutate(p, p.Generator, tree.Anything, changes, program)
}

// fresh draws that many programs from the grammar at a time, until one is fit to send.
func (p *proposer) fresh(recipe *tree.Recipe, rivals int) *Candidate {
	const patience, hopeless = 100, 10_000
	mayWaste := pick.Chance(p, wasteShare)
	changes := pick.One(p, 0, 0, 0, 0, 1, 1, 2)
	if recipe.IsIdiom() || p.isBarren {
		changes = pick.One(p, 0, 1, 1, 1, 2, 2, 3)
	}
	var drafts []draft
	for tries := 0; tries < hopeless && p.ctx.Err() == nil; tries++ {
		if tries%patience == patience-1 { // the options may leave no program of this recipe
			recipe = p.anyRecipe()
		}
		lowered, largest := p.draw(recipe, changes).Lower(), pick.One(p, 2*largestFresh/3, largestFresh)
		if lowered.Module.Size() > largest || !mayWaste && waste(lowered.Module) > 0 {
			continue
		}
		drafts = append(drafts, p.freshDraft(lowered))
		if len(drafts) < rivals {
			continue
		}
		c := p.mostNovel(drafts, leastCoverage)
		if c != nil {
			c.recipe = recipe
			return c
		}
		drafts = nil
	}
	return &Candidate{Module: mir.MustParseText("func main() {\nb0:\n  ret\n}")}
}
