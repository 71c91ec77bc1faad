package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
)

// Shard says which share of a campaign a report covers.
type Shard struct {
	// Number is from 1 to Of.
	Number uint64 `json:"number"`
	Of     uint64 `json:"of"`
	// Count is that of the whole campaign.
	Count uint64 `json:"count"`
	// Settings holds, by name, all else that decides what the campaign checks.
	Settings map[string]string `json:"settings,omitempty"`
}

// CheckShard returns an error for JSON that was read as the report of a shard, but is none.
func (r *Report) CheckShard() error {
	if r.Shard == nil || r.Seed == nil || r.Shard.Number == 0 || r.Shard.Number > r.Shard.Of ||
		slices.Contains(r.Findings, nil) || r.Verdict != VerdictOf(len(r.Findings), len(r.Reasons)) {
		return errors.New("not a report from prepcheck fuzz --shard i/n --json")
	}
	return nil
}

func differences(a, b *Shard) string {
	either := maps.Collect(maps.All(a.Settings))
	maps.Copy(either, b.Settings)
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if a.Settings[name] != b.Settings[name] {
			texts = append(texts, fmt.Sprintf("%s is %q in shard %d and %q in shard %d", name, a.Settings[name], a.Number, b.Settings[name], b.Number))
		}
	}
	return strings.Join(texts, "; ")
}

// Merge joins the reports of a campaign's shards. Of findings with one cause, it
// keeps the earliest program's. With a shard missing, the result is no pass.
func Merge(shards ...*Report) (*Report, error) {
	first := shards[0]
	merged, seen := &Report{Seed: first.Seed, Subject: first.Subject, Checks: first.Checks}, map[uint64]bool{}
	var all []*corpus.Finding
	for _, shard := range shards {
		switch {
		case *shard.Seed != *first.Seed || shard.Shard.Of != first.Shard.Of || shard.Shard.Count != first.Shard.Count:
			return nil, errors.New("the reports differ in their seed, count or number of shards")
		case !maps.Equal(shard.Shard.Settings, first.Shard.Settings):
			return nil, fmt.Errorf("the reports are of different campaigns: %s", differences(first.Shard, shard.Shard))
		case seen[shard.Shard.Number]:
			return nil, fmt.Errorf("shard %d is given twice", shard.Shard.Number)
		}
		// With fewer programs than shards, some have none to check.
		s := shard.Shard
		if s.Count == 0 || s.Number%s.Of < s.Count {
			merged.Add(shard.Tally)
		}
		merged.Coverage = merged.Coverage.Merged(shard.Coverage)
		seen[shard.Shard.Number], merged.Seconds, all = true, max(merged.Seconds, shard.Seconds), append(all, shard.Findings...)
	}
	if uint64(len(seen)) < first.Shard.Of {
		merged.Reasons = append(merged.Reasons, fmt.Sprintf("only %d of %d shards were given", len(seen), first.Shard.Of))
	}
	index := func(f *corpus.Finding) uint64 { return *cmp.Or(f.Index, new(uint64)) }
	slices.SortStableFunc(all, func(a, b *corpus.Finding) int { return cmp.Compare(index(a), index(b)) })
	for _, f := range all {
		at := slices.IndexFunc(merged.Findings, func(old *corpus.Finding) bool {
			return old.Kind == f.Kind && old.Stage == f.Stage && old.Cause == f.Cause
		})
		if at >= 0 {
			merged.Findings[at].Count += f.Count
		} else {
			merged.Findings = append(merged.Findings, f)
		}
	}
	merged.Conclude()
	return merged, nil
}
