package notready

import (
	"encoding/json"
	"os"
	"testing"
	"time"
)

// cases is the table that the runtime of every language passes.
type cases struct {
	Classify []struct{ Name, Cause, Message string }
	Next     []struct {
		Name                             string
		Failures                         int
		WaitedMs, DeadlineMs, IntervalMs int
		Retry                            bool
	}
}

func readCases(t *testing.T) cases {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var table cases
	if err := json.Unmarshal(data, &table); err != nil || len(table.Classify) == 0 || len(table.Next) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return table
}

func TestClassify(t *testing.T) {
	for _, c := range readCases(t).Classify {
		if cause, late := Classify(c.Message); cause.ID != c.Cause || late != (c.Cause != "") {
			t.Errorf("%s: got %q, %v; want %q", c.Name, cause.ID, late, c.Cause)
		}
	}
}

func TestDenialStandsWhateverItQuotes(t *testing.T) {
	for _, c := range readCases(t).Classify {
		if cause, late := Classify(`admission webhook "w" denied the request: ` + c.Message); late {
			t.Errorf("a denial quoting %q counts as %q", c.Name, cause.ID)
		}
	}
}

func TestOwnWordingBeatsADenial(t *testing.T) {
	classify, err := Classifier([]string{"missing Template", `warming "up"`})
	if err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		`admission webhook "w" denied the request: missing Template for kind`: "operator",
		"1 error occurred:\n\t* warming \"up\"":                               "operator",
		`admission webhook "w" denied the request: no`:                        "",
		`failed calling webhook "w"`:                                          Webhook,
	} {
		if cause, _ := classify(message); cause.ID != want {
			t.Errorf("%s: %q, want %q", message, cause.ID, want)
		}
	}
}

func TestNext(t *testing.T) {
	for _, c := range readCases(t).Next {
		interval, retry := Pace().Next(c.Failures, milliseconds(c.WaitedMs), milliseconds(c.DeadlineMs))
		if retry != c.Retry || interval != milliseconds(c.IntervalMs) {
			t.Errorf("%s: got %v, %v; want %dms, %v", c.Name, interval, retry, c.IntervalMs, c.Retry)
		}
	}
}

func TestDeadlineComesBeforeTheEngineCap(t *testing.T) {
	const engineCap = 100
	for _, deadline := range []time.Duration{time.Second, time.Minute, 2 * time.Minute, Pace().Deadline, 24 * time.Hour} {
		var waited time.Duration
		failures := 1
		for ; ; failures++ {
			interval, retry := Pace().Next(failures, waited, deadline)
			if !retry {
				break
			}
			if waited <= time.Minute && interval > Pace().Interval {
				t.Errorf("deadline %v: an interval of %v in the first minute", deadline, interval)
			}
			waited += interval
		}
		if waited != deadline || failures >= engineCap {
			t.Errorf("deadline %v: gave up after %v and %d failures", deadline, waited, failures)
		}
	}
}
