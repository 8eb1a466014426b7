"""One spelling for what people write in several ways."""

import re
import unicodedata

# Traditional and Japanese forms, each followed by its simplified one.
_FORMS = (
    "對对沒没這这個个們们來来說说話话請请讓让為为麼么嗎吗會会過过還还時时間间問问題题錯错誤误謝谢諒谅"
    "歡欢見见開开興兴難难擔担別别確确實实當当認认應应該该辦办絕绝無无誰谁樣样點点線线連连斷断敗败異异"
    "統统檔档載载網网機机電电腦脑驚惊訝讶嚇吓賀贺贏赢終终於于厲厉讚赞贊赞慮虑尋寻現现發发覺觉體体險险"
    "傷伤壞坏緊紧張张顧顾準准許许議议處处務务關关係系給给從从後后裡里幫帮聽听學学試试寫写讀读長长幾几"
    "萬万歲岁慶庆勝胜滿满夠够兒儿氣气遲迟誠诚責责資资訊讯號号碼码啟启動动執执況况願愿論论雖虽並并買买"
)
_SAME = str.maketrans(_FORMS[0::2], _FORMS[1::2]) | {
    katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)
}
_MARKS = str.maketrans("’‘`。、〜", "'''.,~")
_STRETCHED = re.compile(r"([^\d])\1{3,}")


def canonical(text: str) -> str:
    """Without differences of letter case, width, spacing and how far a sound is drawn out."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_MARKS)
    return _STRETCHED.sub(r"\1\1\1", " ".join(plain.split()))


def unified(text: str) -> str:
    """In simplified characters and hiragana, letter for letter, so that offsets still hold."""
    return text.translate(_SAME)
