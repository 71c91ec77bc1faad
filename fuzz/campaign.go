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
	"github.com/prepcheck/prepcheck/internal/pipeline"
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
	// Stats, if set, is filled in.
	Stats *report.Stats
}

// Result is what a campaign found.
type Result struct {
	pipeline.Tally
	Findings []*corpus.Finding
}

// Generate returns the campaign's program with that index.
func (c *Campaign) Generate(index uint64) *mir.Module {
	return gen.Generate(gen.Seed(c.Seed, index), c.Generator)
}

// Run runs the campaign. If ctx ends, the result is that so far, and inconclusive.
func (c *Campaign) Run(ctx context.Context) (*Result, error) {
	source := &generated{Campaign: c, subject: c.Checker.Subject}
	if c.Stats != nil {
		source.stats, source.subject = newCollector(c.Stats, c.Checker.Subject)
	}
	var programs pipeline.Source = source
	if c.Checker.Subject.Traits().Compiler != nil {
		programs = &written{generated: source}
	}
	tally, err := c.Pipeline.Run(ctx, programs)
	findings := c.Findings()
	if c.MaxFindings > 0 {
		findings = findings[:min(len(findings), c.MaxFindings)]
	}
	return &Result{*tally, findings}, cmp.Or(err, c.Flush())
}

// generated is the source of a campaign's programs. They need no feedback, so all are in one epoch.
type generated struct {
	*Campaign
	subject check.Subject
	stats   *collector
	dealt   bool
}

// A stretch of programs is compiled together. One stretch in fullEvery goes through the whole native pipeline.
const (
	stretch   = 16
	fullEvery = 16
)

func (g *generated) NextEpoch() iter.Seq[pipeline.Batch] {
	if g.dealt {
		return nil
	}
	g.dealt = true
	return g.batches
}

func (g *generated) batches(yield func(pipeline.Batch) bool) {
	quick, full := g.checkerFor(native.Quick), g.checkerFor(native.Fast)
	size := stretch
	if g.subject.Traits().Process && g.Engine != CC {
		size = 1 // a process can take seconds for each
	}
	shards := max(g.Shards, 1)
	wanted := func(index uint64) bool { return g.Count == 0 || index < g.Count }
	for index := g.Shard % shards; wanted(index); {
		checker, first := quick, index
		if index/stretch%fullEvery == 0 {
			checker = full
		}
		var indexes []uint64
		for ; len(indexes) < size && index/stretch == first/stretch && wanted(index); index += shards {
			indexes = append(indexes, index)
		}
		if !yield(pipeline.Batch{Checker: checker, FindRefusal: g.findRefusal, Programs: func() []pipeline.Program { return g.programs(indexes) }}) {
			return
		}
	}
}

func (g *generated) programs(indexes []uint64) []pipeline.Program {
	programs := make([]pipeline.Program, len(indexes))
	for i, index := range indexes {
		programs[i] = pipeline.Program{Case: check.Case{Before: g.Generate(index)}, Name: fmt.Sprintf("program %d of seed %d", index, g.Seed), Index: &index}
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
	if g.stats != nil {
		g.stats.add(checked.Results[0])
	}
}
