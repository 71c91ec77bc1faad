package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/campaign/search"
	"github.com/prepcheck/prepcheck/mir"
)

// Share is the part of a campaign's programs that the search makes, in percent.
// The zero Share leaves the choice to the campaign.
type Share int

// NoSearch leaves a campaign to the generator's large programs.
const NoSearch Share = -1

const (
	// searchShare gives the search about four fifths of the instructions.
	searchShare = 98
	// leastShare is what that falls to if the optimizer does things to large programs that it does to no small one.
	leastShare = 88
	// builtInShare is for an optimizer that takes far less time over a program than the search does.
	builtInShare = 2
	// A campaign opens with large programs, which find a common bug soonest.
	opening = 6
	// The search then has so many to itself, in which it finds most of the rest.
	headStart = 900
	// One with a count also closes with them, so that a short one still has every instruction and method.
	mostClosing = 300
)

// share is 0 if there is no search.
func (c *Campaign) share() uint64 {
	optimizers := c.Checker.Subject.Optimizers()
	switch {
	case c.Checker.Subject.Traits().Compiler != nil: // it has a search of its own, in source
		return 0
	case c.Search != 0:
		return uint64(max(c.Search, 0))
	case len(optimizers) == 0 || c.Checker.Checks&check.Equiv == 0 || cmp.Or(c.Generator.Size, gen.DefaultSize) != gen.DefaultSize:
		return 0
	case optimizers.Traits().Blame != nil:
		return builtInShare
	}
	return searchShare
}

// isSearched says whether the search makes the program with that index.
func (g *generated) isSearched(index uint64) bool {
	if g.Replay != nil {
		return g.Replay[index] != ""
	}
	turn := index / max(g.Shards, 1)
	if g.search != nil && turn < uint64(g.search.FailingSeeds) { // however short the campaign is
		return true
	}
	isClosing := g.Count > 0 && index >= g.Count-min(mostClosing, g.Count/2)
	if g.Search == 0 && (turn < opening || isClosing) {
		return false
	}
	if g.adaptsShare() && turn < headStart {
		return true
	}
	return isInShare(turn, g.percent)
}

// isInShare spreads that share of the turns evenly.
func isInShare(turn, percent uint64) bool { return (turn+1)*percent/100 > turn*percent/100 }

// startEpoch applies what the search has learnt.
func (g *generated) startEpoch() {
	const fairChance = 1024 // programs
	g.search.EndEpoch()
	if g.adaptsShare() {
		g.search.Adopt(g.ctx, g.cutter())
	}
	g.proposed, g.learnt = make([]*search.Candidate, g.epochSize()), 0
	if g.adaptsShare() && g.search.Programs >= fairChance {
		g.percent = uint64(searchShare - (searchShare-leastShare)*g.search.Unmatched()/100)
	}
}

// adaptsShare reports whether the search's share follows what the optimizer does to large programs.
func (g *generated) adaptsShare() bool { return g.Search == 0 && g.share() == searchShare }

// epochSize is the number of the search's programs in the next epoch. Short
// epochs learn fastest, and long ones keep more workers busy.
func (g *generated) epochSize() int {
	const short, long, young = 16, 64, 2048
	if g.search.Programs < young {
		return short
	}
	return long
}

func (c *Campaign) searchSettings() search.Settings {
	return search.Settings{Seed: c.Seed, Generator: c.Generator, Waive: c.Checker.Waive}
}

// RecordingKey is the same for campaigns that can replay each other's search.
func (c *Campaign) RecordingKey() string { return fmt.Sprint(c.Seed, "-", c.searchSettings().Key()) }

// poolPath gives each shard, and each choice of features, a pool of its own.
func (c *Campaign) poolPath() string {
	return filepath.Join(c.Corpus, fmt.Sprintf("pool-%s-%d.gz", c.searchSettings().Key(), c.Shard%max(c.Shards, 1)))
}

// startSearch takes up the pool and the programs in the corpus.
func (g *generated) startSearch(ctx context.Context) error {
	g.percent = g.share()
	if g.percent == 0 && g.Corpus != "" {
		return errors.New("a corpus is for the search of an optimizer, and this campaign has none")
	}
	if g.percent == 0 || g.Replay != nil {
		return nil
	}
	g.search = search.New(g.searchSettings())
	if g.Corpus == "" {
		return nil
	}
	err := os.MkdirAll(g.Corpus, 0o777)
	if err == nil {
		err = g.search.Load(ctx, g.poolPath())
	}
	if err != nil {
		return err
	}
	return g.seed(ctx)
}

// seed takes at most half of the campaign's time. The next run goes on where it stopped.
func (g *generated) seed(ctx context.Context) error {
	entries, err := corpus.Find(g.Corpus)
	if err != nil && !errors.Is(err, corpus.ErrNoPrograms) {
		return err
	}
	if g.Time > 0 {
		limited, cancel := context.WithTimeout(ctx, g.Time/2)
		defer cancel()
		ctx = limited
	}
	reader := pipeline.Reader{MaxSize: mir.DefaultMaxFileSize}
	for _, entry := range entries {
		m, err := reader.Valid(entry.Path)
		if err == nil {
			err = g.search.Sow(ctx, m, g.cutter())
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cutter is the checker that tells whether a part of a program is still rewritten.
func (g *generated) cutter() *check.Checker {
	return &check.Checker{Subject: g.Checker.Subject.Optimizers(), Checks: check.Equiv, Limits: g.Checker.Limits, Waive: g.Checker.Waive, Discard: true}
}

// searched returns the program that the search, or its recording, has for a turn.
func (g *generated) searched(t turn) pipeline.Program {
	program := pipeline.Program{Name: fmt.Sprintf("program %d of the search with seed %d", t.index, g.Seed), Index: &t.index}
	if g.Replay != nil {
		program.Before, program.Err = g.Replay.Program(t.index)
		return program
	}
	g.proposed[t.slot] = g.search.Propose(g.ctx, t.index, t.slot)
	program.Before = g.proposed[t.slot].Module
	return program
}

// learn passes on what became of the search's next program.
func (g *generated) learn(checked *pipeline.Checked) {
	if g.search == nil {
		return
	}
	if !g.isSearched(*checked.Index) {
		if g.adaptsShare() {
			g.search.Compare(checked.Results[0])
		}
		return
	}
	g.search.Learn(g.proposed[g.learnt], checked.Results[0])
	g.learnt++
	if g.Record != nil {
		g.Record[*checked.Index] = checked.Before.Text()
	}
}

// endSearch fills in the statistics, and keeps the pool.
func (g *generated) endSearch(runErr error) error {
	if g.search == nil {
		return runErr
	}
	if g.Stats != nil {
		g.Stats.Searched, g.Stats.Kinds, g.Stats.LastNewKind = g.search.Programs, g.search.Kinds, g.search.LastNew
	}
	if g.Corpus == "" {
		return runErr
	}
	return cmp.Or(runErr, g.search.Save(g.poolPath()))
}
