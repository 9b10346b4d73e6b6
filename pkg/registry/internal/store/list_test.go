package store

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kubejson "sigs.k8s.io/json"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAListThatIsCutShortIsAnErrorAndNoShorterList(t *testing.T) {
	const whole = `{"apiVersion":"telark.io/v1alpha1","items":[{"metadata":{"name":"a"}},{"metadata":{"name":"b"}}],"kind":"GroupList","metadata":{"continue":"c"}}`
	s := &Store[*v1alpha1.Group]{empty: &v1alpha1.Group{}, list: &v1alpha1.GroupList{}}
	for length := range len(whole) {
		_, err := s.decodeList(kubejson.NewDecoderCaseSensitivePreserveInts(strings.NewReader(whole[:length])))
		assert.Error(t, err, whole[:length])
	}
	list, err := s.decodeList(kubejson.NewDecoderCaseSensitivePreserveInts(strings.NewReader(whole)))
	require.NoError(t, err)
	groups := list.(*v1alpha1.GroupList)
	assert.Equal(t, []string{"a", "b", "c"}, []string{groups.Items[0].Name, groups.Items[1].Name, groups.Continue})
}

func TestAStreamServesNoPrivateAnnotationAndIsNoJSONIfItIsCutShort(t *testing.T) {
	const whole = `{"items":[{"metadata":{"name":"a","annotations":{"internal.telark.io/editors":"eve","team":"shop"}},"spec":{"name":"A"}},` +
		`{"metadata":{"name":"b"}}],"metadata":{"continue":"c"}}`
	s := storeOf(t, 0, nil)
	for _, serve := range []func(*relay) error{s.serveDecoded, s.serveUndecoded} {
		var served bytes.Buffer
		encode := func(stored string) error {
			served.Reset()
			return stream{body: io.NopCloser(strings.NewReader(stored)), serve: serve, kind: "GroupList"}.CacheEncode("", nil, &served)
		}
		for length := range len(whole) {
			assert.Error(t, encode(whole[:length]), whole[:length])
			assert.False(t, json.Valid(served.Bytes()), whole[:length])
		}

		require.NoError(t, encode(whole))
		var groups v1alpha1.GroupList
		require.NoError(t, json.Unmarshal(served.Bytes(), &groups))
		first := groups.Items[0]
		assert.Equal(t, []string{"telark.io/v1beta1", "Group", "A", "b", "c"}, []string{first.APIVersion, first.Kind, first.Spec.Name, groups.Items[1].Name, groups.Continue})
		assert.Equal(t, map[string]string{"team": "shop"}, first.Annotations)
	}
}
