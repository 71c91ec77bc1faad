package interp

import (
	"io"
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// What things cost against the limits.
const (
	valueBytes   = 24
	entryBytes   = 64
	objectBytes  = 64
	bytesPerStep = 16
	pollSteps    = 1 << 16
	flushBytes   = 1 << 16
)

// spend counts steps.
func (m *machine) spend(steps int) {
	m.profile.Steps += int64(steps)
	if m.profile.Steps > m.nextPoll {
		m.poll()
	}
}

// spendOn counts the steps of going through that many bytes.
func (m *machine) spendOn(bytes int) { m.spend(bytes / bytesPerStep) }

func (m *machine) poll() {
	m.nextPoll = m.profile.Steps + pollSteps
	limit := m.Limits.Steps
	if limit > 0 {
		if m.profile.Steps > limit {
			halt(outcome.StepLimit, strconv.FormatInt(limit, 10)+" steps")
		}
		m.nextPoll = min(m.nextPoll, limit)
	}
	err := m.ctx.Err()
	if err == nil {
		err = m.flush()
	}
	if err != nil {
		halt(outcome.Interrupted, err.Error())
	}
}

// heap estimates the memory in use: what the last census found, and all allocated since.
type heap struct {
	bytes      int64
	nextCensus int64
	census     int32
}

// allocate is called before taking that many bytes.
func (m *machine) allocate(bytes int) {
	m.spendOn(bytes)
	m.heap.bytes += int64(bytes)
	limit := m.Limits.Memory
	if limit == 0 || m.heap.bytes <= max(limit, m.heap.nextCensus) {
		return
	}
	m.heap.bytes = m.liveBytes() + int64(bytes)
	if m.heap.bytes > limit {
		halt(outcome.MemoryLimit, strconv.FormatInt(limit, 10)+" bytes")
	}
	m.heap.nextCensus = m.heap.bytes + limit/4 // or a nearly full heap would be counted over and over
}

// liveBytes takes a census of all that the active calls can reach.
func (m *machine) liveBytes() int64 {
	roots := []value{{object: &m.environment}}
	for _, active := range m.frames[:m.depth] {
		roots = append(roots, value{object: &object{items: active.regs}})
	}
	bytes := 0
	m.walk(roots, weakToo, func(o *object) {
		bytes += objectBytes + len(o.text) + len(o.items)*valueBytes
		for key := range o.entries {
			bytes += entryBytes + len(key)
		}
	})
	return int64(bytes)
}

// The references that a walk follows.
const (
	weakToo    = mir.AnyType
	strongOnly = mir.References
)

// walk visits once each object that the roots lead to, through values of the followed types.
func (m *machine) walk(roots []value, followed mir.TypeSet, visit func(*object)) {
	m.heap.census++
	var pending []*object
	reach := func(v value) {
		if v.object != nil && v.census != m.heap.census && followed.Has(v.typ.Set()) {
			v.census = m.heap.census
			pending = append(pending, v.object)
		}
	}
	for _, root := range roots {
		reach(root)
	}
	for len(pending) > 0 {
		o := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		visit(o)
		for _, item := range o.items {
			reach(item)
		}
		for _, item := range o.entries {
			reach(item)
		}
	}
}

func (m *machine) print(line string) {
	m.countOutput(line)
	m.output = append(append(m.output, line...), '\n')
	if m.Stdout != nil && len(m.output) > flushBytes {
		m.poll()
	}
}

func (m *machine) printError(line string) {
	m.countOutput(line)
	if m.Stderr == nil {
		m.errors = append(append(m.errors, line...), '\n')
		return
	}
	m.poll() // what was printed before comes first
	_, err := io.WriteString(m.Stderr, line+"\n")
	if err != nil {
		halt(outcome.Interrupted, err.Error())
	}
}

func (m *machine) countOutput(line string) {
	m.spendOn(len(line))
	m.printed += int64(len(line)) + 1
	if m.Limits.Output > 0 && m.printed > m.Limits.Output {
		halt(outcome.OutputLimit, strconv.FormatInt(m.Limits.Output, 10)+" bytes")
	}
}

func (m *machine) flush() error {
	if m.Stdout == nil || len(m.output) == 0 {
		return nil
	}
	_, err := m.Stdout.Write(m.output)
	m.output = m.output[:0]
	return err
}
