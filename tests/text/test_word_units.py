from sumtrace.text.words import content_words, located_words, read


def test_padding_and_fillers_are_no_content():
    padded = "In addition, it is worth noting that, um, the ferry really left {vocalsound}."
    assert content_words(padded) == content_words("The ferry left.") == ["ferry", "left"]


def test_a_quantity_weighs_the_same_however_it_is_written():
    assert content_words("Fares hit €25.") == content_words("Fares hit twenty five Euro.")


def test_citation_markers_and_links_are_no_content():
    assert content_words("The [ferry](https://example.org/7) left [12].") == ["ferry", "left"]


def test_offsets_point_at_each_word():
    text = "İpek’s café 🎉 made $9K, 港."
    found = [text[word.start : word.end] for word in located_words(text)]
    assert found == ["İpek", "café", "made", "$9K", "$9K", "港"]


def test_english_function_words_are_kept_in_other_languages():
    assert content_words("Der Rat will also", "de") == ["der", "rat", "will", "also"]


def test_a_noise_and_a_hesitation_are_no_words():
    assert read("Uh, we [laughs] left at 3 pm").words == ["we", "left", "at", "3:00", "pm"]


def test_an_accent_reads_the_same_however_it_is_encoded():
    assert read("Cafe\u0301 ouvert", "fr").words == read("Café ouvert", "fr").words
