import pytest

from csc_core import Engine, Rule, Settings
from csc_core.proofreading.scripts import ScriptChecker
from csc_core.proofreading.whole import Texts

TAIWAN = "這個問題我們已經討論過了，請大家繼續閱讀說明。"
HONG_KONG = "屋邨裏的居民看着這些問題，覺得應該繼續討論。"
MAINLAND = "这个问题我们已经讨论过了，请大家继续阅读说明。"


def resource(strings):
    return Texts(strings, [True] * len(strings))


def fixed(texts, **settings):
    mended = []
    for text, found in zip(texts, ScriptChecker(Settings(**settings)).check(texts), strict=True):
        for f in sorted(set(found), key=lambda f: -f.start):
            text = text[: f.start] + f.suggestions[0] + text[f.end :]
        mended.append(text)
    return mended


@pytest.mark.parametrize(
    ("page", "wrong", "right"),
    [
        (TAIWAN, "她的頭發很長。", "她的頭髮很長。"),
        (TAIWAN, "房間很幹淨。", "房間很乾淨。"),
        (TAIWAN, "皇後住在宮中。", "皇后住在宮中。"),
        (TAIWAN, "請復製這個檔案。", "請複製這個檔案。"),
        (TAIWAN, "兩者沒有關系。", "兩者沒有關係。"),
        (TAIWAN, "我吃了一碗面。", "我吃了一碗麵。"),
        (TAIWAN, "經濟髮展很快，然后放緩。", "經濟發展很快，然後放緩。"),
        (TAIWAN, "他在這里等了很久。", "他在這裡等了很久。"),
        (HONG_KONG, "他在這里等了很久。", "他在這裏等了很久。"),
        (TAIWAN, "請檢查网路設定。", "請檢查網路設定。"),
        (TAIWAN, "她把頭发剪短了。", "她把頭髮剪短了。"),
        (TAIWAN, "你為什么不來？", "你為什麼不來？"),
        (MAINLAND, "他们今天沒有來。", "他们今天没有来。"),
        (MAINLAND, "请先备份資料库。", "请先备份资料库。"),
        (MAINLAND, "随著版本更新，关於它的问题少了。", "随着版本更新，关于它的问题少了。"),
        (MAINLAND, "衣服很乾净。", "衣服很干净。"),
        ("", "他们今天沒有來开会。", "他们今天没有来开会。"),
    ],
)
def test_mends(page, wrong, right):
    assert fixed([page, wrong]) == [page, right]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (TAIWAN, "他透過鏡頭發現了相關系統的問題，明治天皇後來也知道了。"),
        (TAIWAN, "台灣和臺灣的平台都在這裏，他看着窗外，想著下周的計畫。"),
        (TAIWAN, "于先生和范小姐走了三公里，只剩一碗面對著牆。"),
        (TAIWAN, "招牌上寫著「欢迎光临」，他沒有進去。"),
        (TAIWAN, "「頭發」是常見的轉換錯誤。"),
        (TAIWAN, "国の学校で体を動かしています。"),
        (HONG_KONG, "佢哋講晒啲嘢，吓親我，温度好高。"),
        (MAINLAND, "他说：“學而時習之，不亦說乎。”"),
        (MAINLAND, "這是從別處引用的一整段話。"),
        (MAINLAND, "这本书由張三和陳國強翻译。"),
        (MAINLAND, "他毕业于國立臺灣大學，现在是教师。"),
        (MAINLAND, "发的繁体是發或髮。"),
        (MAINLAND, "東京の図書館で本を読みました。"),
        (MAINLAND, "乾隆年间的著作，令人瞭望。"),
        (MAINLAND, "他跟著名的作家萧乾合著一书，效果显著，另有著作多种。"),
        (MAINLAND, "我们检测了二噁英和磺胺甲噁唑的含量。"),
        (MAINLAND, "哪吒和毕昇的故事流传很广。"),
    ],
)
def test_leaves_alone(page, text):
    assert fixed([page, text]) == [page, text]


def test_a_page_that_compares_the_scripts_is_left_alone():
    page = ["简体字与繁体字的区别", MAINLAND, "这里的頭发对应两个字。"]
    assert fixed(page) == page


def test_whole_strings_of_a_resource_file_follow_the_rest():
    strings = ["儲存檔案", "開啟設定", "關閉視窗", "網路錯誤", "简体中文", "复制失败，请稍后重试"]
    assert fixed(resource(strings)) == [*strings[:-1], "複製失敗，請稍後重試"]
    assert fixed(strings) == strings
    assert fixed(resource(["保存设置", "关闭窗口", "删除文件", "網路錯誤"]))[-1] == "网路错误"
    both = ["保存设置", "关闭窗口", "儲存設定", "關閉視窗"]
    assert fixed(resource(both)) == both


def test_a_file_with_a_translation_in_each_script_is_left_alone():
    strings = ["确定", "保存设置", "確定", "儲存設定", "確定刪除", "保存設置", "關閉", "網絡"]
    assert fixed(resource(strings)) == strings


def test_the_engine_tells_strings_from_comments():
    source = "# 这个文件由翻译团队维护\na: 儲存檔案\nb: 開啟設定\nc: 關閉視窗\nd: 网络错误\n"
    found = Engine(Settings(model="small")).check(source, "yaml")
    assert [(source[f.start : f.end], f.rule) for f in found] == [("网络错误", Rule.SCRIPT)]


def test_a_character_with_two_forms_offers_both_out_of_a_word():
    [_, [finding]] = ScriptChecker(Settings()).check([TAIWAN, "請把檔案发給我。"])
    assert finding.suggestions[0].startswith("發")


def test_is_on_by_default():
    [finding] = Engine(Settings(model="small")).check(f"{TAIWAN}她的**頭發**很長。", "markdown")
    assert (finding.rule, finding.suggestions) == (Rule.SCRIPT, ("頭髮",))
