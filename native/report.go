package native

import (
	"encoding/binary"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
	"github.com/prepcheck/prepcheck/outcome"
)

// Report is what a run passed to hostEnd.
type Report struct {
	End, Trap    int64
	Bytes, Trace []byte
}

// GaveUp reports whether the run has to be made again in the tier General.
func (r Report) GaveUp() bool { return r.End == rt.EndGaveUp }

// Outcome returns how a run ended, without its output.
func (p *Program) Outcome(r Report) outcome.Outcome {
	switch {
	case r.End == rt.EndReturned:
		d := resultDecoder{rest: r.Bytes}
		value := d.decode()
		if !d.damaged {
			return outcome.Outcome{End: outcome.Returned, Value: value}
		}
	case r.End > rt.EndReturned && r.End <= rt.EndUnsupported && r.Trap >= 0 && r.Trap <= int64(outcome.TrapType):
		return outcome.Outcome{End: outcome.End(r.End), Trap: outcome.Trap(r.Trap), Detail: string(r.Bytes), Trace: p.trace(r)}
	}
	return Fault("its report of the run is damaged")
}

// trace is nil unless the run stopped at an instruction that it had noted.
func (p *Program) trace(r Report) []outcome.Place {
	if r.End != rt.EndTrapped && r.End != rt.EndUnsupported {
		return nil
	}
	var places []outcome.Place
	for at := len(r.Trace) - 8; at >= 0; at -= 8 {
		number := binary.LittleEndian.Uint64(r.Trace[at:])
		if number >= uint64(len(p.Places)) {
			return nil
		}
		places = append(places, p.Places[number])
	}
	return places
}

// Fault is the outcome of a run that the back end got wrong.
func Fault(detail string) outcome.Outcome {
	return outcome.Outcome{End: outcome.Faulted, Detail: detail}
}

// resultDecoder reads what rt.Finish wrote. Wrong code may have written anything.
type resultDecoder struct {
	rest    []byte
	damaged bool
	objects []*outcome.Value
	// boxes are the places that name a box, whose name comes later.
	boxes map[*outcome.Contents][]*outcome.Value
}

func (d *resultDecoder) bytes(n int64) []byte {
	if n < 0 || n > int64(len(d.rest)) {
		d.damaged, d.rest = true, nil
		return make([]byte, 8)
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *resultDecoder) word() int64 { return int64(binary.LittleEndian.Uint64(d.bytes(8))) }

func (d *resultDecoder) value(into *outcome.Value) {
	tag, word := d.word(), d.word()
	switch into.Type = mir.Type(tag); {
	case tag == rt.TagWeak:
	case tag < 0 || tag > rt.TagBox || tag > rt.TagString && (word < 0 || word > int64(len(d.objects))):
		d.damaged = true
	case tag < rt.TagString:
		into.Bits = word
	case tag == rt.TagString:
		into.Text = string(d.bytes(word))
	default:
		if word == int64(len(d.objects)) {
			into.Contents, d.objects = &outcome.Contents{}, append(d.objects, into)
		}
		into.Contents = d.objects[word].Contents
		if tag == rt.TagBox {
			d.boxes[into.Contents] = append(d.boxes[into.Contents], into)
		}
	}
}

func (d *resultDecoder) text() string {
	var v outcome.Value
	d.value(&v)
	return v.Text
}

func (d *resultDecoder) decode() outcome.Value {
	var root outcome.Value
	d.boxes = map[*outcome.Contents][]*outcome.Value{}
	names := map[*outcome.Contents]string{}
	d.value(&root)
	for i := 0; i < len(d.objects) && !d.damaged; i++ {
		kind, contents := d.objects[i].Type, d.objects[i].Contents
		if kind == mir.TypeBox {
			names[contents] = d.text()
		}
		contents.Items = make([]outcome.Value, min(max(d.word(), 0), int64(len(d.rest))))
		for j := range contents.Items {
			if kind != mir.TypeArray {
				contents.Keys = append(contents.Keys, d.text())
			}
			d.value(&contents.Items[j])
		}
	}
	for contents, places := range d.boxes {
		for _, place := range places {
			place.Text = names[contents]
		}
	}
	return root
}
