// Package fuzz runs campaigns, which put generated programs through the
// pipeline. It also holds the targets of go test -fuzz.
package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/campaign/search"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// Limits are those of a campaign, whose programs need a thousandth of them.
var Limits = outcome.Limits{Steps: 20_000_000, Memory: 64 << 20, Output: 16 << 20}

// Campaign holds the settings of a run of the fuzzer. Its programs and
// findings depend on these, but not on Jobs.
type Campaign struct {
	pipeline.Pipeline
	Checker   check.Checker
	Generator gen.Options
	Seed      uint64
	// Count is the number of programs, over all shards. If it is 0, the campaign runs for Time.
	Count uint64
	// Shard picks the programs whose index is Shard modulo Shards.
	Shard, Shards uint64
	// Engine takes the place of the checker's. Native holds its options.
	Engine EngineName
	Native native.Options
	// Fixed keeps a compiler's programs from depending on its findings, as a gate needs.
	Fixed bool
	// Search is the search's share of the programs. Corpus, if set, is a folder that keeps its pool and holds its seeds.
	Search Share
	Corpus string
	// Record, if set, gets the search's programs. Replay, if set, takes the place of the search.
	Record, Replay search.Recording
	// Stats, if set, is filled in.
	Stats *report.Stats
}

// Result is what a campaign found.
type Result struct {
	pipeline.Tally
	Findings []*corpus.Finding
}

// Generate returns the generator's program with that index.
func (c *Campaign) Generate(index uint64) *mir.Module {
	return gen.Generate(gen.Seed(c.Seed, index), c.Generator)
}

// Run runs the campaign. If ctx ends, the result is that so far, and inconclusive.
func (c *Campaign) Run(ctx context.Context) (*Result, error) {
	source := &generated{Campaign: c, ctx: ctx, subject: c.Checker.Subject, next: c.Shard % max(c.Shards, 1)}
	if c.Stats != nil {
		source.stats, source.subject = newCollector(c.Stats, c.Checker.Subject)
	}
	var programs pipeline.Source = source
	if c.Checker.Subject.Traits().Compiler != nil {
		programs = newWritten(source)
	}
	source.quick, source.full = source.checkerFor(native.Quick), source.checkerFor(native.Fast)
	err := source.startSearch(ctx)
	if err != nil {
		return &Result{}, err
	}
	tally, err := c.Pipeline.Run(ctx, programs)
	err = source.endSearch(err)
	findings := c.Findings()
	if c.MaxFindings > 0 {
		findings = findings[:min(len(findings), c.MaxFindings)]
	}
	return &Result{*tally, findings}, cmp.Or(err, c.Flush())
}

// generated is the source of a campaign's programs: the generator's, and between them the search's.
type generated struct {
	*Campaign
	ctx     context.Context
	subject check.Subject
	stats   *collector
	// The checkers for the two tiers of native code.
	quick, full *check.Checker
	next        uint64 // the first index that is not dealt

	percent  uint64
	search   *search.Search      // nil unless a search is live
	proposed []*search.Candidate // in this epoch, by slot
	learnt   int                 // of those
}

// turn is a program to make. If the search makes it, slot counts those that it has made in this epoch.
type turn struct {
	index uint64
	slot  int
}

// A stretch of programs is compiled together. One stretch in fullEvery goes through the whole native pipeline.
const (
	stretch   = 16
	fullEvery = 64
)

func (g *generated) isWanted(index uint64) bool { return g.Count == 0 || index < g.Count }

// NextEpoch deals all programs at once, unless a search needs to learn from some first.
func (g *generated) NextEpoch() iter.Seq[pipeline.Batch] {
	if !g.isWanted(g.next) {
		return nil
	}
	if g.search != nil {
		g.startEpoch()
	}
	return g.batches
}

func (g *generated) batches(yield func(pipeline.Batch) bool) {
	size := stretch
	if g.subject.Traits().Process && g.Engine != CC {
		size = 1 // a process can take seconds for each
	}
	slot := 0
	goesOn := func() bool { return g.isWanted(g.next) && (g.search == nil || slot < len(g.proposed)) }
	for goesOn() {
		checker, first := g.quick, g.next
		if first/stretch%fullEvery == 0 {
			checker = g.full
		}
		var turns []turn
		for ; len(turns) < size && g.next/stretch == first/stretch && goesOn(); g.next += max(g.Shards, 1) {
			turns = append(turns, turn{g.next, slot})
			if g.isSearched(g.next) {
				slot++
			}
		}
		if !yield(pipeline.Batch{Checker: checker, FindRefusal: g.findRefusal, Programs: func() []pipeline.Program { return g.programs(turns) }}) {
			return
		}
	}
}

func (g *generated) programs(turns []turn) []pipeline.Program {
	programs := make([]pipeline.Program, len(turns))
	for i, t := range turns {
		if g.isSearched(t.index) {
			programs[i] = g.searched(t)
			continue
		}
		programs[i] = pipeline.Program{Case: check.Case{Before: g.Generate(t.index)}, Name: fmt.Sprintf("program %d of seed %d", t.index, g.Seed), Index: &t.index}
	}
	return programs
}

// checkerFor tries no function. A generated program is whole and is given no input, so its one
// run is all that it can do, and a fresh program reaches more new code for the time than tries would.
func (g *generated) checkerFor(tier native.Tier) *check.Checker {
	checker, options := g.Checker, g.Native
	options.Tier, checker.Profile = tier, g.Generator.Profile()
	checker.Subject, checker.Engine = g.subject, g.Engine.Native(wasm.Options{Options: options, Watchdog: true})
	checker.Discard, checker.Try = true, false
	return &checker
}

func (g *generated) Learn(checked *pipeline.Checked) {
	if checked.Err != nil {
		return
	}
	g.learn(checked)
	if g.stats != nil {
		g.stats.add(checked.Results[0])
	}
}
