package store

import (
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
