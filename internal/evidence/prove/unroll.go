package prove

import (
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// maxSureTrips is how far a loop is unrolled while it is sure to go on.
const maxSureTrips = 64

// unroll executes a loop trip by trip, and leaves out the runs that need more of them.
func (x *executor) unroll(l *loop, start edge) {
	fr := x.frame
	var defined []mir.Value
	for _, node := range l.nodes {
		for _, in := range fr.Func.Blocks[node].Instrs {
			if in.Dst != mir.NoValue {
				defined = append(defined, in.Dst)
			}
		}
	}
	// After the loop, a value is what the last trip made it: its definition dominates the exit, and so ran on that trip.
	last := make([]*term.Term, len(defined))
	leaving := term.False
	for trips, unsure := 0, 0; !x.PlainlyImpossible(start.path); trips++ {
		if unsure == x.trips || trips == maxSureTrips {
			x.leaveOut(start.path)
			break
		}
		before := x.mark(l)
		next := x.trip(l, start)
		left := term.False
		for i, node := range l.exits {
			for _, e := range fr.incoming[node][before.exits[i]:] {
				left = x.Or(left, e.path)
			}
		}
		start = next
		if left == term.False {
			continue
		}
		unsure++
		leaving = x.Or(leaving, left)
		isLast := x.Within(left, leaving)
		for i, v := range defined {
			if last[i] == nil {
				last[i] = fr.values[v]
			} else {
				last[i] = x.Choose(isLast, fr.values[v], last[i])
			}
		}
	}
	for i, v := range defined {
		if last[i] != nil {
			fr.values[v] = last[i]
		}
	}
}
