package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/outcome"
)

// mostEvents ends a run that waits for an answer which is never made up.
const mostEvents = 100_000

// event records a call that prepcheck cannot run. Its place among the prints is part of it.
func (m *machine) event(name string, args []value) {
	if !m.MakeUp {
		unsupported(name)
	}
	if m.profile.Events == mostEvents {
		halt(outcome.StepLimit, strconv.Itoa(mostEvents)+" events")
	}
	m.profile.Events++
	passed := m.exportAll(args)
	visible := []outcome.Value{passed}
	if len(m.lent) > 0 {
		visible = append(visible, m.exportLent())
	}
	shown := passed.String()
	line := fmt.Sprintf("%s(%s) after %d bytes of output, #%.6x\n", name, shown[1:len(shown)-1], m.printed, outcome.Digest(visible...))
	m.events = append(m.events, line...)
	m.lend(args)
	m.disturbLent()
}

// answer gives the result of the event that was recorded last.
func (m *machine) answer() value {
	at := m.profile.Answered
	m.profile.Answered++
	if at == len(m.Answers) && m.Invent != nil {
		invented, ok := m.Invent(m.frames[m.depth-1].place())
		if ok {
			m.Answers = append(m.Answers, invented)
		}
	}
	if at >= len(m.Answers) {
		return intValue(0)
	}
	return m.adopt(m.Answers[at : at+1])[0]
}

func (m *machine) unknownCall(name string, args []value) value {
	if m.MakeUp {
		name, _, _ = strings.Cut(name, "/") // an arity is only spelling
	}
	m.event(name, args)
	return m.answer()
}

func (m *machine) unknownBox(name string, args []value) value {
	m.event("new "+name, args)
	return m.adopt([]outcome.Value{outcome.MadeUpBox(name, int64(m.profile.Events))})[0]
}

func (m *machine) unknownMethod(box value, name string, args []value) value {
	if len(args) == 0 || args[0] != box { // the compiler may repeat the receiver
		args = slices.Insert(args, 0, box)
	}
	m.event(box.text+"."+name, args)
	return m.answer()
}
