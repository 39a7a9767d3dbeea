package run

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// reportTextBytes is how much text a report holds uncut, so that a thousand long errors cannot exhaust the memory.
const reportTextBytes = 16 << 20

// Report describes a finished run. evidence returns the files that are stored for a scenario's tries.
// The same state gives the same report, so a restarted manager writes the same bytes again.
func Report(s State, sum Summary, evidence func(*Scenario) artifact.Files) (report.Run, error) {
	lane, err := prepare.LaneOf(s.Spec.LabSettings)
	if err != nil {
		return report.Run{}, err
	}
	status, content := s.Status, lane.Report()
	content.Phase, content.Reason, content.Counts = sum.Phase, sum.Reason, sum.Counts()
	content.StartedAt, content.FinishedAt, content.Labs = status.StartTime.Time, lastEvent(s), status.Spans
	content.Concurrency, content.ScenarioIDs = lane.Concurrency(int(s.Spec.Concurrency)), s.Spec.Select.IDs
	content.GatewayImage, content.OpenClawVersion, content.Untested = status.Run.Images.Gateway, status.Gateway.Version, status.Untested
	content.Coverage, content.Errors = status.Coverage, slices.Clone(status.TeardownErrors)
	if stop := status.Run.Stop; stop != nil && sum.Phase != verdict.Passed && stop.Reason != verdict.ReasonFailFast {
		content.Errors = append(content.Errors, stop.Message)
	}
	if s.Spec.CompareWith != nil {
		content.Baseline = &report.Baseline{OpenClawVersion: status.BaselineGateway.Version, Rehearsal: sum.Rehearsal, Findings: sum.Findings}
		if content.GatewayImage != "" {
			content.Baseline.GatewayImage = cmp.Or(s.Spec.CompareWith.Gateway.Image, content.GatewayImage)
		}
	}
	room := reportTextBytes
	for _, scenario := range s.Scenarios {
		files := evidence(scenario)
		shown := report.Scenario{
			Scenario: scenario.heading(status), Attempts: scenario.results(files), Files: slices.Sorted(maps.Keys(files)),
			OrderDependent: scenario.Status.OrderDependent, Side: s.comparedSide(scenario), Rehearsal: scenario.Rehearsal,
		}
		shown.Measures = scenario.measures()
		if scenario.Status.Repeats != nil {
			shown.Numbers = scenario.judgedRepeats()
		}
		if diagnosis := scenario.Status.Diagnosis; diagnosis != nil {
			shown.Diagnosis = diagnosis.Phase
		}
		for i, result := range shown.Attempts {
			if room -= textBytes(result); room < 0 {
				shown.Attempts[i] = Shorten(result, runstatus.MessageBytes)
			}
		}
		content.Add(shown, scenario.Baseline)
	}
	return content, nil
}

// lastEvent is when the last try or teardown ended.
func lastEvent(s State) time.Time {
	last := s.Status.StartTime.Time
	note := func(moment *metav1.MicroTime) {
		if moment != nil && moment.After(last) {
			last = moment.Time
		}
	}
	for _, span := range s.Status.Spans {
		note(span.Ended)
	}
	for _, scenario := range s.Scenarios {
		if try := scenario.Status.Try(scenario.Status.Tries()); try != nil {
			note(try.CompletionTime)
		}
	}
	return last
}

// heading is the scenario's file without its flow, which no report shows and which is most of it.
func (s *Scenario) heading(status *v1alpha1.RunStatus) *catalog.Scenario {
	file, _ := s.File(status) // One that does not parse still has its id.
	file.Flow, file.Block, file.Mock = nil, nil, nil
	return file
}

// results returns the result of each attempt. The status has the last word on each verdict, since stored evidence can be
// replaced; a stored result only adds what the status cut.
func (s *Scenario) results(evidence artifact.Files) (results []verdict.Result) {
	attempts, numbers := s.attempts(), []int(nil)
	if s.Status.Repeats != nil {
		attempts, numbers = nil, s.judgedRepeats()
		for _, number := range numbers {
			attempts = append(attempts, *s.Status.Try(number))
		}
	}
	for i, attempt := range attempts {
		result := resultOf(attempt)
		if i == len(attempts)-1 {
			result.Steps, result.Transcript, result.Notes, result.Trace = s.Status.Steps, s.Status.Transcript, s.Status.Notes, s.Status.Trace
		}
		dir := s.AttemptDir(i + 1)
		if numbers != nil {
			dir = s.AttemptDir(numbers[i])
		}
		var stored verdict.Result
		if json.Unmarshal(evidence[path.Join(dir, artifact.ResultFile)], &stored) == nil && stored.Phase == result.Phase {
			result = stored
		}
		result.Lab, result.Files = attempt.Lab, maps.Clone(evidence)
		maps.DeleteFunc(result.Files, func(name string, data []byte) bool {
			return !strings.HasPrefix(name, dir+"/") || !report.IsScreenshot(data)
		})
		results = append(results, result)
	}
	if numbers != nil && s.Status.Phase != verdict.Passed {
		last, cause := &results[len(results)-1], runstatus.CauseOf(&s.Status.RunStatus)
		last.Phase, last.Reason, last.Message = s.Status.Phase, cause.Reason, cause.Message
	}
	return results
}

func (s *Scenario) measures() report.Measures {
	measures := report.Measures{Repeats: s.Status.Repeats}
	for _, attempt := range s.Status.Attempts {
		measures.Usage.Add(attempt.Usage)
		measures.ReplyMs = append(measures.ReplyMs, attempt.ReplyMs...)
	}
	return measures
}

func resultOf(attempt v1alpha1.Attempt) verdict.Result {
	result := verdict.Result{
		Phase: attempt.Phase, Reason: attempt.Reason, Message: attempt.Message, Step: attempt.Step,
		Posture: verdict.Posture(attempt.Posture), RoundTripMs: attempt.RoundTripMs, LiveChannel: attempt.LiveChannel,
	}
	if attempt.StartTime != nil && attempt.CompletionTime != nil {
		result.StartedAt, result.FinishedAt = attempt.StartTime.Time, attempt.CompletionTime.Time
	}
	return result
}

func textBytes(result verdict.Result) int {
	size := len(result.Message) + len(result.Transcript)
	for _, moment := range result.Trace {
		size += len(moment.Text)
	}
	for _, step := range result.Steps {
		size += len(step.Details)
	}
	return size
}

// Shorten returns a result without its files and with each text cut to limit bytes.
func Shorten(result verdict.Result, limit int) verdict.Result {
	result.Files, result.Trace = nil, result.Trace.Bounded(limit/32, limit)
	result.Message = runstatus.Cut(result.Message, limit)
	result.Transcript = runstatus.Cut(result.Transcript, limit)
	result.Steps, result.Observations = slices.Clone(result.Steps), slices.Clone(result.Observations)
	for i := range result.Observations {
		result.Observations[i].Evidence = runstatus.Cut(result.Observations[i].Evidence, limit)
	}
	for i := range result.Steps {
		result.Steps[i].Details = runstatus.Cut(result.Steps[i].Details, limit)
	}
	return result
}
