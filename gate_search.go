package prepcheck

import (
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/search"
	"github.com/prepcheck/prepcheck/report"
)

// planSearch makes a campaign replay the search that was accepted with the known findings, or else record its own.
// A live one goes elsewhere after any change to the optimizer, and meets known bugs in programs that nothing excuses.
func (r *gateRun) planSearch(campaign *fuzz.Campaign, stage *report.Stage) error {
	campaign.Search = r.Search
	key := stage.Name + "-" + campaign.RecordingKey()
	if r.triage.Known != nil && r.Accept == "" && r.Search != fuzz.NoSearch {
		accepted, err := search.LoadRecordings(r.Known)
		if err != nil {
			return err
		}
		campaign.Replay = accepted[key]
	}
	r.recordings[key] = campaign.Replay
	if campaign.Replay == nil {
		campaign.Record = search.Recording{}
		r.recordings[key] = campaign.Record
	} else {
		stage.Note = "with the search that was accepted"
	}
	return nil
}

// saveSearch keeps the search beside the findings, so that their folder can serve as the known ones.
func (r *gateRun) saveSearch() error {
	found := len(r.report.Findings) > 0
	switch {
	case r.Accept != "" && (found || r.triage.Known != nil):
		return r.recordings.Save(r.Accept)
	case r.Out != "" && found:
		return r.recordings.Save(r.Out)
	}
	return nil
}
