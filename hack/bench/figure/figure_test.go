package figure

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAFigureIsItsMedianAndAMissIsNamed(t *testing.T) {
	var sheet Sheet
	for _, sample := range []float64{1.5, 1, 1.2} {
		sheet.Add("local_over_floor", sample)
		sheet.Add("red_over_green", sample)
	}
	sheet.Add("floor_seconds", 30)
	sheet.Add("floor_seconds", 40)

	var table strings.Builder
	if err := sheet.WriteTable(&table); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		`local_over_floor +1.2 +1 +1.5 +3 +at most 1.05: MISSED`, `red_over_green +1.2 .* at most 1.4: met`, `floor_seconds +35 +30 +40 +2 *\n`,
	} {
		if !regexp.MustCompile(row).MatchString(table.String()) {
			t.Errorf("no row like %q in\n%s", row, &table)
		}
	}

	file := filepath.Join(t.TempDir(), "bench.json")
	if err := sheet.AddToFile(file); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(file)
	var flat map[string]float64
	if err != nil || json.Unmarshal(data, &flat) != nil || flat["local_over_floor"] != 1.2 || flat["local_over_floor_max"] != 1.5 || len(flat) != 9 {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestAFileKeepsTheFiguresOfOtherRuns(t *testing.T) {
	file := filepath.Join(t.TempDir(), "bench.json")
	for i, key := range []string{"kept", "retaken", "retaken"} {
		var sheet Sheet
		sheet.Add(key, float64(i+1))
		if err := sheet.AddToFile(file); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(file)
	var flat map[string]float64
	if err != nil || json.Unmarshal(data, &flat) != nil || flat["kept"] != 1 || flat["retaken"] != 3 || flat["retaken_min"] != 3 {
		t.Errorf("got %s, %v", data, err)
	}
}
