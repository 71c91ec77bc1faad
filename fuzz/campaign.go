// Package fuzz runs campaigns: it generates programs, checks them, shrinks
// what fails and folds the duplicates. It also holds the targets of go test -fuzz.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// Limits are those of a campaign, whose programs need a thousandth of them.
var Limits = outcome.Limits{Steps: 20_000_000, Memory: 64 << 20, Output: 16 << 20}

// Campaign holds the settings of a run of the fuzzer. Its programs and
// findings depend on these, but not on Jobs.
type Campaign struct {
	*Triage
	Generator gen.Options
	Seed      uint64
	// Count is the number of programs, over all shards. If it is 0, the campaign runs for Time.
	Count uint64
	Time  time.Duration
	// Shard picks the programs whose index is Shard modulo Shards.
	Shard, Shards uint64
	// Engine takes the place of the checker's. Native holds its options.
	Engine EngineName
	Native native.Options
	// MaxFindings, if above 0, ends the campaign at that many findings.
	MaxFindings int
	// Stats, if set, is filled in.
	Stats *Stats
	// Progress, if set, is told the result so far after each batch.
	Progress func(*Result)
	// BetweenBatches, if set, is called by each worker whenever it has finished a batch.
	BetweenBatches func()
}

// Result is what a campaign found.
type Result struct {
	// Programs counts all that were attempted, and Failing those with a finding.
	Programs, Discarded, Failing int
	// Waived counts the programs that passed only with the waived differences allowed,
	// and Excused those that fail, but no worse than under the base optimizer.
	Waived, Excused int
	Findings        []*corpus.Finding
	// Inconclusive lists the reasons why the campaign is no pass, if it has no findings.
	Inconclusive []string

	uncompared int // the programs for which the optimizer gave nothing to run
}

// Generate returns the campaign's program with that index.
func (c *Campaign) Generate(index uint64) *mir.Module {
	return gen.Generate(gen.Seed(c.Seed, index), c.Generator)
}

// A stretch of programs is compiled together. One stretch in fullEvery goes through the whole native pipeline.
const (
	stretch   = 16
	fullEvery = 16
)

// batch is some programs on their way from a worker to the triage.
type batch struct {
	indexes []uint64
	checker *check.Checker
	results []*check.Result // for each program, one for each spelling
	err     error
	done    chan struct{}
}

// Run runs the campaign. If ctx ends, the result is that so far, and inconclusive.
func (c *Campaign) Run(ctx context.Context) (*Result, error) {
	result := &Result{}
	running, stop := context.WithCancel(ctx)
	if c.Count == 0 {
		defer time.AfterFunc(c.Time, stop).Stop()
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	work, inOrder := make(chan *batch), make(chan *batch, 4*max(c.Jobs, 1))
	workers.Go(func() { c.deal(running, work, inOrder) })
	for range max(c.Jobs, 1) {
		workers.Go(func() {
			for b := range work {
				if c.checkBatch(running, b); c.BetweenBatches != nil {
					c.BetweenBatches()
				}
			}
		})
	}
	var err error
	for b := range inOrder {
		<-b.done
		if err = b.err; err != nil || !c.take(ctx, running, b, result) {
			break
		}
	}
	if running.Err() != nil && errors.Is(err, context.Cause(running)) {
		err = nil
	}
	c.conclude(ctx, result)
	return result, cmp.Or(err, c.Flush())
}

// deal hands out batches, and queues them in the order in which their results count.
func (c *Campaign) deal(ctx context.Context, work, inOrder chan<- *batch) {
	defer close(work)
	defer close(inOrder)
	quick, full := c.checkerFor(native.Quick), c.checkerFor(native.Fast)
	size := stretch
	if _, outside := c.Checker.Optimizer.(*command.Optimizer); (outside || c.Checker.Runner != nil) && c.Engine != CC {
		size = 1 // a process can take seconds for each
	}
	shards := max(c.Shards, 1)
	for index := c.Shard % shards; c.Count == 0 || index < c.Count; {
		b := &batch{checker: quick, done: make(chan struct{})}
		if index/stretch%fullEvery == 0 {
			b.checker = full
		}
		for first := index; len(b.indexes) < size && index/stretch == first/stretch && (c.Count == 0 || index < c.Count); index += shards {
			b.indexes = append(b.indexes, index)
		}
		for _, queue := range []chan<- *batch{work, inOrder} {
			select {
			case queue <- b:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (c *Campaign) checkerFor(tier native.Tier) *check.Checker {
	checker, options := c.Checker, c.Native
	options.Tier = tier
	checker.Engine, checker.Discard = c.Engine.Native(wasm.Options{Options: options, Watchdog: true}), true
	return &checker
}

func (c *Campaign) checkBatch(ctx context.Context, b *batch) {
	defer close(b.done)
	var cases []check.Case
	for _, index := range b.indexes {
		cases = append(cases, check.CasesOf(c.Generate(index), c.spellings())...)
	}
	b.results, b.err = b.checker.Check(ctx, cases...)
}

// take adds a batch to the result, and reports whether to go on.
func (c *Campaign) take(ctx, running context.Context, b *batch, result *Result) bool {
	n := len(c.spellings())
	for i, index := range b.indexes {
		results := b.results[i*n : (i+1)*n]
		result.count(index, results)
		if c.Stats != nil {
			c.Stats.add(results[0])
		}
		origin := Origin{Name: fmt.Sprintf("program %d of seed %d", index, c.Seed), Index: &index}
		c.Add(ctx, b.checker, origin, results...)
		result.Findings = c.Findings()
		if c.MaxFindings > 0 && len(result.Findings) >= c.MaxFindings {
			result.Findings = result.Findings[:c.MaxFindings]
			return false
		}
		if c.GaveUp() {
			result.Inconclusive = append(result.Inconclusive, "the campaign stopped early, as the command keeps giving no answer")
			return false
		}
		if running.Err() != nil {
			return false
		}
	}
	if c.Progress != nil {
		c.Progress(result)
	}
	return true
}

// mostReasons bounds the list of inconclusive programs.
const mostReasons = 5

func (result *Result) count(index uint64, spellings []*check.Result) {
	result.Programs++
	var failing, waived, excused, uncompared bool
	for _, r := range spellings {
		failing, waived = failing || len(r.Findings) > 0, waived || r.Waived
		excused, uncompared = excused || r.Excused, uncompared || r.AfterProfile == nil && !r.Discarded
		if r.Inconclusive != "" && !r.Discarded && len(result.Inconclusive) < mostReasons {
			result.Inconclusive = append(result.Inconclusive, fmt.Sprintf("program %d: %s", index, r.Inconclusive))
		}
	}
	if uncompared {
		result.uncompared++
	}
	switch {
	case spellings[0].Discarded:
		result.Discarded++
	case failing:
		result.Failing++
	case excused:
		result.Excused++
	case waived:
		result.Waived++
	}
}

func (c *Campaign) conclude(ctx context.Context, result *Result) {
	reason := ""
	switch {
	case ctx.Err() != nil:
		result.Findings = c.Findings()
		reason = fmt.Sprintf("stopped after %d programs: %v", result.Programs, context.Cause(ctx))
	case result.Programs == 0:
		reason = "no program was checked"
	case 100*result.Discarded > result.Programs:
		reason = fmt.Sprintf("%d of %d programs were discarded, which is more than 1%%", result.Discarded, result.Programs)
	case 2*result.uncompared > result.Programs && len(result.Findings) == 0:
		reason = fmt.Sprintf("the optimizer gave no valid module for %d of %d programs; that is excused, but leaves too little checked", result.uncompared, result.Programs)
	default:
		return
	}
	result.Inconclusive = append(result.Inconclusive, reason)
}
