package pass

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
)

var returns41 = mir.MustParseText("func main() {\nb0:\n %1 = const 41\n ret %1\n}")

func optimizer(t testing.TB, line string) *command.Optimizer {
	t.Helper()
	o, err := Optimizer("", line)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestAPassAnswers(t *testing.T) {
	t.Setenv("MOOD", "trap") // which no pass may see
	for line, want := range map[string]string{
		"testdata/moods.hako":            "const 42",
		"MOOD=null testdata/moods.hako":  "const 41",
		"testdata/moods.hako:Moods.same": "const 41",
	} {
		answer, err := optimizer(t, line).Ask(t.Context(), returns41)
		if err != nil || !strings.Contains(answer.Module.Text(), want) {
			t.Errorf("%s: %v, %v", line, answer, err)
		}
	}
}

func TestAPassFails(t *testing.T) {
	for mood, want := range map[string]string{
		"trap": "trapped at testdata/moods.hako:20",
		"spin": "gave no answer in 200ms",
		"int":  "gave no text: it called exit(7), or returned that int",
		"cut":  "wrote something that is not MIR",
	} {
		o := optimizer(t, "MOOD="+mood+" testdata/moods.hako")
		if mood == "spin" {
			o.Timeout = 200 * time.Millisecond
		}
		answer, err := o.Ask(t.Context(), returns41)
		var failure *command.Failure
		if !errors.As(err, &failure) || !strings.HasPrefix(failure.Message, want) {
			t.Fatalf("%s: %v", mood, err)
		}
		if failure.TimedOut != (mood == "spin") || !strings.HasPrefix(failure.Stderr, "mood: "+mood) || answer.Ran == nil {
			t.Errorf("%s: %+v, after %v", mood, failure, answer.Ran)
		}
	}
}

func TestWhatIsUnsupportedIsNoFaultOfThePass(t *testing.T) {
	_, err := optimizer(t, "MOOD=file testdata/moods.hako").Ask(t.Context(), returns41)
	var failure *command.Failure
	if err == nil || errors.As(err, &failure) || !strings.Contains(err.Error(), "FileBox") {
		t.Error(err)
	}
}

func TestBadPassesAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"testdata/moods.hako:Moods.other": "no static box has a method Moods.other",
		"testdata/moods.hako --fast":      "a pass takes no arguments",
		"testdata/absent.hako":            "no such file",
	} {
		_, err := Optimizer("", line)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestCoverage(t *testing.T) {
	o := optimizer(t, "MOOD=trap testdata/moods.hako")
	answer, _ := o.Ask(t.Context(), returns41)
	var lines []int
	for _, line := range answer.Ran {
		lines = append(lines, line.Line)
	}
	slices.Sort(lines)
	if !slices.Equal(lines, []int{4, 5, 6, 7, 20}) {
		t.Errorf("the lines %v ran", lines)
	}
	trapping := o.InProcess.(*Pass).Coverage()
	if trapping.String() != "8 of the pass's 13 lines never ran, and so were not checked:\n  testdata/moods.hako: 9-16, 23" {
		t.Error(trapping)
	}
	o = optimizer(t, "testdata/moods.hako")
	_, _ = o.Ask(t.Context(), returns41)
	merged := trapping.Merged(o.InProcess.(*Pass).Coverage())[0]
	if merged.Ranges() != "10, 23" || merged.NeverRan[0].Text != "loop(true) { }" {
		t.Error(merged)
	}
}
