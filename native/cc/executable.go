package cc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/prepcheck/prepcheck/internal/base/child"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/outcome"
)

// Executable is what Compile made.
type Executable struct {
	path     string
	programs [][]*native.Program
}

// Run runs the program of one of the jobs. The arguments must have the types of that job's.
func (e *Executable) Run(ctx context.Context, job int, setup outcome.Setup) native.Result {
	program := e.programs[job][len(e.programs[job])-1] // the tier that traces
	input, refusal := program.Input(setup)
	if input == nil {
		return native.Result{Outcome: refusal}
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return native.Result{Outcome: outcome.Outcome{Detail: err.Error()}}
	}
	defer func() { _ = reader.Close() }()
	args := []string{strconv.Itoa(job)}
	for _, limit := range []int64{setup.Limits.Steps, setup.Limits.Memory, setup.Limits.Output} {
		args = append(args, strconv.FormatInt(limit, 10))
	}
	var output, errors bytes.Buffer
	process := child.Command(ctx, e.path, args...)
	process.Stdin, process.ExtraFiles = bytes.NewReader(input), []*os.File{writer}
	process.Stdout, process.Stderr = cmp.Or[io.Writer](setup.Stdout, &output), cmp.Or[io.Writer](setup.Stderr, &errors)
	err = process.Start()
	_ = writer.Close()
	if err != nil {
		return native.Result{Outcome: outcome.Outcome{Detail: err.Error()}}
	}
	written, _ := io.ReadAll(reader)
	err = process.Wait()
	result := native.Result{CPUTime: process.ProcessState.UserTime() + process.ProcessState.SystemTime()}
	report, gaveUp, whole := parseReport(written)
	switch {
	case ctx.Err() != nil:
		result.End = outcome.Interrupted
	case err != nil || !whole:
		result.Outcome = native.Fault(fmt.Sprintf("%s: %.1000q", process.ProcessState, written))
	default:
		result.Outcome, result.GaveUp = program.Outcome(report), gaveUp
	}
	result.Output, result.Errors = output.Bytes(), errors.Bytes()
	return result
}

// parseReport reads what reporting.c.txt wrote. That starts with a zero, unless a sanitizer has complained.
func parseReport(written []byte) (report native.Report, gaveUp, whole bool) {
	var header struct{ Zero, End, Trap, GaveUp, TraceBytes int64 }
	n, err := binary.Decode(written, binary.NativeEndian, &header)
	rest := written[n:]
	if err != nil || header.Zero != 0 || header.TraceBytes < 0 || header.TraceBytes > int64(len(rest)) {
		return report, false, false
	}
	report = native.Report{End: header.End, Trap: header.Trap, Trace: rest[:header.TraceBytes], Bytes: rest[header.TraceBytes:]}
	return report, header.GaveUp != 0, true
}
