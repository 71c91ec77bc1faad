package prepcheck_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/mir"
)

// swapOperands returns a pass that exchanges the operands of an operator: right for *, wrong for +.
func swapOperands(operator mir.Operator) prepcheck.Func {
	return func(m *mir.Module) error {
		for _, f := range m.Functions {
			for _, in := range f.Instrs() {
				if in.Operator == operator {
					in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
				}
			}
		}
		return nil
	}
}

func TestMyPass(t *testing.T) {
	prepcheck.Test(t, swapOperands(mir.Mul), prepcheck.Checks(check.Equiv))
}

func TestMyOldBugs(t *testing.T) {
	prepcheck.Replay(t, swapOperands(mir.Mul), "testdata/format1/findings", prepcheck.Checks(check.Equiv))
}

func FuzzMyPass(f *testing.F) {
	prepcheck.Fuzz(f, swapOperands(mir.Mul), prepcheck.Checks(check.Equiv))
}

func ExampleGate() {
	gate := prepcheck.Gate{Optimizer: swapOperands(mir.Add), Checks: check.Equiv, Programs: 30, NoBenchmarks: true}
	report, err := gate.Run(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Verdict, report.Findings[0].Kind)
	// Output: fail mismatch
}

func ExampleCommand() {
	cat, err := prepcheck.Command("cat")
	if err != nil {
		panic(err)
	}
	gate := prepcheck.Gate{Optimizer: cat, Programs: 30, NoBenchmarks: true}
	report, _ := gate.Run(context.Background())
	fmt.Println(report.Verdict, report.Findings[0].Kind)
	// Output: fail missed
}
