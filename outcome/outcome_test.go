package outcome_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func returned(c mir.Const, output string) outcome.Outcome {
	return outcome.Outcome{End: outcome.Returned, Value: outcome.Value{Const: c}, Output: []byte(output)}
}

func TestAgreement(t *testing.T) {
	trapped := func(kind outcome.Trap) outcome.Outcome { return outcome.Outcome{End: outcome.Trapped, Trap: kind} }
	cut := func(output string) outcome.Outcome {
		return outcome.Outcome{End: outcome.StepLimit, Output: []byte(output)}
	}
	for name, c := range map[string]struct {
		a, b                            outcome.Outcome
		equivalent, identical, diverged bool
	}{
		"same":              {returned(mir.Int(1), "a\n"), returned(mir.Int(1), "a\n"), true, true, false},
		"1 and true":        {a: returned(mir.Int(1), ""), b: returned(mir.Bool(true), "")},
		"signed zeros":      {a: returned(mir.Float(0), ""), b: returned(mir.Float(math.Copysign(0, -1)), "")},
		"two NaNs":          {returned(mir.Float(math.NaN()), ""), returned(mir.Float(-math.NaN()), ""), true, true, false},
		"kinds of trap":     {a: trapped(outcome.TrapDivide), b: trapped(outcome.TrapType), equivalent: true},
		"both cut short":    {a: cut("a\n"), b: cut("a\n")},
		"never filled in":   {},
		"cut, could go on":  {a: returned(mir.Int(0), "a\nb\n"), b: cut("a\n")},
		"cut, printed more": {a: returned(mir.Int(0), "a\n"), b: cut("a\nb\n"), diverged: true},
	} {
		got := [3]bool{outcome.Equivalent(&c.a, &c.b), outcome.Identical(&c.a, &c.b), outcome.Diverged(&c.a, &c.b)}
		want := [3]bool{c.equivalent, c.identical, c.diverged}
		if got != want {
			t.Errorf("%s: equivalent, identical, diverged = %v, want %v", name, got, want)
		}
	}
}

func TestCyclicValues(t *testing.T) {
	ring := func(n int64) outcome.Value {
		v := outcome.Value{Const: mir.Const{Type: mir.TypeArray}, Contents: &outcome.Contents{}}
		v.Contents.Items = []outcome.Value{v, {Const: mir.Int(n)}}
		return v
	}
	one := ring(1)
	if !one.Equal(ring(1)) || one.Equal(ring(2)) || len(one.String()) > 2000 {
		t.Error("arrays that contain themselves are compared or shown wrongly")
	}
}

func TestFirstDifference(t *testing.T) {
	a, b := returned(mir.Int(0), "1\n22\n3\n"), returned(mir.Int(0), "1\n23\n")
	got, want := outcome.FirstDifference(&a, &b), (outcome.Difference{Line: 2, Expected: `printed "22"`, Actual: `printed "23"`})
	if got != want {
		t.Errorf("got %v", got)
	}
}

func TestInputsSurviveJSON(t *testing.T) {
	const text = `{"entry":"f","args":[{"id":1,"array":[1,1.0,{"ref":1}]},{"ref":1},[],{"map":{"k":null}},{"box":"P","fields":{"x":{"float":"NaN"}}},"é",true]}`
	var input outcome.Input
	err := json.Unmarshal([]byte(text), &input)
	again, _ := json.Marshal(input)
	if err != nil || string(again) != text || input.Args[0].Contents != input.Args[1].Contents {
		t.Errorf("%v: %s", err, again)
	}
	if json.Unmarshal([]byte(`{"args":[{"ref":7}]}`), &input) == nil {
		t.Error("a reference to nothing is read")
	}
}
