package unwrap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
)

// jsonRecord has the fields of docker's json-file, journalctl -o json and the common log shippers.
// Their letter case does not matter.
type jsonRecord struct {
	Log, Message, Msg, Line, TextPayload *message

	Stream any
	// Fluent Bit and Fluentd keep the mark of a partial line, and so does docker's driver for journald.
	Tag     any `json:"_p"`
	Logtag  any
	Partial any `json:"container_partial_message"`

	Host       any `json:"_hostname"`
	PID        any `json:"_pid"`
	Container  any `json:"container_name"`
	ID         any `json:"container_id"`
	Kubernetes struct {
		Pod       any `json:"pod_name"`
		Container any `json:"container_name"`
	}
}

// message is a string, or the array of bytes that journalctl writes for text with control characters.
type message []byte

func (m *message) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		_ = json.Unmarshal(data, (*[]byte)(m))
		return nil
	}
	var text string
	_ = json.Unmarshal(data, &text) // a field of another type is no message, and spoils no other
	*m = message(text)
	return nil
}

func (j *jsonRecord) message() (text []byte, found bool) {
	for _, m := range []*message{j.Log, j.Message, j.TextPayload, j.Msg, j.Line} {
		if m != nil && len(*m) > 0 {
			return *m, true
		}
	}
	return nil, cmp.Or(j.Log, j.Message) != nil
}

func (j *jsonRecord) source() string {
	var names []string
	for _, field := range []any{j.Host, j.PID, j.Kubernetes.Pod, j.Kubernetes.Container, j.Container, j.ID} {
		if name, ok := field.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// dockerChunk is the length at which docker cuts a line.
const dockerChunk = 16 << 10

// prettyField is the message of a record that is spread over lines, as by json-pretty or jq.
var prettyField = lazy.Regexp(`^("(?i:log|message|textPayload)" ?: ".*"),?$`)

// peelJSON takes the message out of a record, and reports whether the line is one.
func (u *Unwrapper) peelJSON(r *record) bool {
	object := bytes.TrimLeft(r.text, " \t\x1e") // json-seq starts a record with RS
	if bytes.HasPrefix(object, []byte(`"`)) {
		object = prettyField().ReplaceAll(object, []byte("{$1}"))
	}
	if !bytes.HasPrefix(object, []byte("{")) {
		return false
	}
	var j jsonRecord
	if json.Unmarshal(bytes.TrimRight(object, ", "), &j) != nil {
		return false
	}
	text, found := j.message()
	if !found {
		return false
	}
	r.text = bytes.TrimSuffix(text, []byte("\n"))
	ended := len(r.text) < len(text)
	r.stream, _ = j.Stream.(string)
	r.addSource(j.source())
	if j.Log != nil && r.stream != "" {
		u.keepsNewlines = u.keepsNewlines || ended
		r.partial = !ended && (u.keepsNewlines || len(text) == dockerChunk)
	}
	r.partial = r.partial || j.Tag == "P" || j.Logtag == "P" || j.Partial == "true"
	return true
}
