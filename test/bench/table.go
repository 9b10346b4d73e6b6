package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"
)

// A series is a set of measurements in one unit.
type series []float64

func (s *series) add(d time.Duration) { *s = append(*s, d.Seconds()*1000) }

func (s *series) time(do func()) {
	start := time.Now()
	do()
	s.add(time.Since(start))
}

func (s series) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[max(0, int(math.Ceil(q*float64(len(s))))-1)]
}

func (s series) median() float64 { return s.quantile(0.5) }

// A row is one result. Its value is the median, unless its name says otherwise.
type row struct {
	Name     string   `json:"name"`
	Value    float64  `json:"value"`
	Baseline *float64 `json:"baseline"`
	// Floor is the value as a multiple of the same job's with hand-made objects, measured in turns with it.
	Floor  *float64 `json:"floor"`
	Target string   `json:"target"`
	// Met is nil for a row that has no target.
	Met     *bool   `json:"met"`
	Unit    string  `json:"unit"`
	Samples int     `json:"samples"`
	P99     float64 `json:"p99"`
	// Spread is the distance between the quartiles.
	Spread float64 `json:"spread"`
}

func newRow(name, unit string, subject, baseline series) row {
	r := row{Name: name, Unit: unit, Value: subject.median(), Samples: len(subject), P99: subject.quantile(0.99), Spread: subject.quantile(0.75) - subject.quantile(0.25)}
	if baseline != nil {
		r.Baseline = new(baseline.median())
	}
	return r
}

func (r row) wants(target string, met bool) row {
	r.Target, r.Met = target, &met
	return r
}

func (r row) against(floor float64) row {
	r.Floor = &floor
	return r
}

func (r row) atMostTimes(factor float64) row {
	return r.wants(fmt.Sprintf("at most %g×", factor), r.Value <= factor**r.Baseline)
}

func (r row) under(limit float64) row {
	return r.wants(fmt.Sprintf("under %g %s", limit, r.Unit), r.Value < limit)
}

func (b *bench) record(r row) {
	b.say("%s", strings.Join(r.cells(), " | "))
	b.rows = append(b.rows, r)
}

func (r row) cells() []string {
	amount := func(value float64) string {
		if math.Abs(value) >= 100 || value == math.Trunc(value) {
			return fmt.Sprintf("%.0f", value)
		}
		return fmt.Sprintf("%.3g", value)
	}
	baseline, floor, p99, spread, outcome := "", "", "", "", ""
	if r.Floor != nil {
		floor = fmt.Sprintf("%.2f×", *r.Floor)
	}
	if r.Baseline != nil {
		baseline = fmt.Sprintf("%s (%.2f×)", amount(*r.Baseline), r.Value / *r.Baseline)
	}
	if r.Samples > 1 {
		p99, spread = amount(r.P99), amount(r.Spread)
	}
	if r.Met != nil {
		outcome = map[bool]string{true: "met", false: "**missed**"}[*r.Met]
	}
	return []string{r.Name, strings.TrimSpace(amount(r.Value) + " " + r.Unit), baseline, fmt.Sprint(r.Samples), p99, spread, r.Target, outcome, floor}
}

type table []row

// print writes a Markdown table, which can be pasted into the docs.
func (t table) print(out io.Writer) error {
	lines := []string{"| What | Value | Baseline | Samples | p99 | Spread | Target | | Against the floor |", "|---|---|---|---|---|---|---|---|---|"}
	for _, r := range t {
		lines = append(lines, "| "+strings.Join(r.cells(), " | ")+" |")
	}
	_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
	return err
}

func (t table) save(path string) error {
	encoded, err := json.MarshalIndent(t, "", "  ")
	if err != nil || path == "" {
		return err
	}
	return os.WriteFile(path, append(encoded, '\n'), 0o600)
}
