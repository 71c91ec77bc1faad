package bench

import (
	"strings"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/mir"
)

func TestWaitingIsToldFromABusyMachine(t *testing.T) {
	asleep := lap{cpu: 10 * time.Millisecond, elapsed: 2 * time.Second}
	crowded := lap{cpu: time.Second, elapsed: 10 * time.Second}
	brief := lap{cpu: time.Millisecond, elapsed: 50 * time.Millisecond}
	for name, c := range map[string]struct {
		laps  []lap
		share float64
		want  bool
	}{
		"asleep":                    {[]lap{asleep, asleep}, 1, true},
		"asleep on a busy machine":  {[]lap{asleep}, 0.1, true},
		"working on a busy machine": {[]lap{crowded}, 0.1, false},
		"held up once":              {[]lap{asleep, brief}, 1, false},
	} {
		if waited(c.laps, c.share) != c.want {
			t.Errorf("%s: waited is not %v", name, c.want)
		}
	}
}

func TestAWrongAnswerIsShownWhereItDiffers(t *testing.T) {
	long := strings.Repeat("same\n", 100)
	expected := expectation{right: answer{long + "1\n", 0}}
	for wrong, want := range map[answer]string{
		{long + "2\n", 0}: "at line 101",
		{long + "1", 0}:   "with no line end",
		{long + "1\n", 4}: "exit status 4",
	} {
		err := expected.check(lap{answer: wrong})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not say %q", err, want)
		}
	}
}

func TestAnAcceptedSlowdownDoesNotExcuseAFarWorseOne(t *testing.T) {
	slow := &trial{Case: Case{Module: mir.MustParseText("func main() {\nb0:\n ret\n}")}, result: &Result{}}
	for _, percent := range []float64{1200, 1500, 9000} {
		slow.reportSlow(rowAt(percent, 50), "")
	}
	found := slow.result.Findings
	accepted := found[0].Failures[1]
	if !accepted.Excuses(found[1].Failures[0]) || accepted.Excuses(found[2].Failures[0]) {
		t.Errorf("%+v is the wrong allowance for 1200%%", accepted)
	}
}
