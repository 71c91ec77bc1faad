package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
)

// Shard says which share of a campaign a report covers.
type Shard struct {
	// Number is from 1 to Of.
	Number uint64 `json:"number"`
	Of     uint64 `json:"of"`
	// Count is that of the whole campaign.
	Count uint64 `json:"count"`
}

// CheckShard returns an error for JSON that was read as the report of a shard, but is none.
func (r *Report) CheckShard() error {
	if r.Shard == nil || r.Seed == nil || r.Shard.Number == 0 || r.Shard.Number > r.Shard.Of ||
		slices.Contains(r.Findings, nil) || r.Verdict != VerdictOf(len(r.Findings), len(r.Reasons)) {
		return errors.New("not a report from prepcheck fuzz --shard i/n --json")
	}
	return nil
}

// Merge joins the reports of a campaign's shards. Of findings with one cause, it
// keeps the earliest program's. With a shard missing, the result is no pass.
func Merge(shards ...*Report) (*Report, error) {
	first := shards[0]
	merged, seen := &Report{Seed: first.Seed}, map[uint64]bool{}
	var all []*corpus.Finding
	for _, shard := range shards {
		switch {
		case *shard.Seed != *first.Seed || shard.Shard.Of != first.Shard.Of || shard.Shard.Count != first.Shard.Count:
			return nil, errors.New("the reports differ in their seed, count or number of shards")
		case seen[shard.Shard.Number]:
			return nil, fmt.Errorf("shard %d is given twice", shard.Shard.Number)
		}
		merged.AddCampaign(&fuzz.Result{Programs: shard.Programs, Discarded: shard.Discarded, Waived: shard.Waived, Excused: shard.Excused, Inconclusive: shard.Reasons})
		seen[shard.Shard.Number], merged.Seconds, all = true, max(merged.Seconds, shard.Seconds), append(all, shard.Findings...)
	}
	if uint64(len(seen)) < first.Shard.Of {
		merged.Reasons = append(merged.Reasons, fmt.Sprintf("only %d of %d shards were given", len(seen), first.Shard.Of))
	}
	index := func(f *corpus.Finding) uint64 { return *cmp.Or(f.Index, new(uint64)) }
	slices.SortStableFunc(all, func(a, b *corpus.Finding) int { return cmp.Compare(index(a), index(b)) })
	for _, f := range all {
		if at := slices.IndexFunc(merged.Findings, func(old *corpus.Finding) bool { return old.Kind == f.Kind && old.Cause == f.Cause }); at >= 0 {
			merged.Findings[at].Count += f.Count
		} else {
			merged.Findings = append(merged.Findings, f)
		}
	}
	merged.Conclude()
	return merged, nil
}
