search-off = 本聊天未开启搜索，搜索笔记也不会进入提示词。可用 `/search on` 开启。
search-on = 本聊天已开启搜索。模型会根据故事写出搜索词，并发往 **{ $provider }**。
search-on-agent = 每次回复前，智能体会判断是否需要查资料，并把结果记成笔记。这会多调用一次模型，实际搜索时还会再多几次。备选回复会沿用这些笔记。
search-on-tools = 写作模型可以边回复边搜索和阅读网页。每这样做一次，就多调用一次模型。听过悄悄话的角色不会这样做，以免泄露秘密。
search-on-button = 开启
search-off-button = 关闭
search-working = 正在查资料…
search-skipped = 这条回复的搜索已跳过。
search-notes =
    { $count ->
        [0] 还没有笔记。
       *[other] **{ $count } 条笔记**
    }
search-line = • { $name }
search-line-shared = • { $name }（来自其他聊天）
search-constant = 每次都放入提示词。
search-keyed = 故事提到以下内容时放入提示词：{ $keywords }
search-forget-button = 删除
search-forgotten = 已删除笔记 **{ $name }**。
search-unknown-note = 本聊天没有笔记“{ $name }”。`/search show` 可查看列表。
search-not-own = 笔记 **{ $name }** 由聊天 { $chat } 共享。请在那里删除，或在那里用 `/search share off` 停止共享。
search-shared = 本聊天的笔记会共享给这里所有开启了搜索的聊天。
search-unshared = 本聊天的笔记已不再共享。
search-no-notes = 没有可导出的笔记。使用 `/search on` 后，智能体才会记笔记。
search-exported = { $count } 条笔记已导出为世界书，见附件。
search-nothing = 什么也没找到。
search-bad-query = 搜索词至少要有一个词，最多 { $words } 个词、{ $characters } 个字符。
search-not-text = 这个网页没有可读取的文本。
search-blocked = DuckDuckGo 没有返回结果页，它把服务器当成爬虫时就会这样。请稍后再试；机器人所有者也可以在配置中改用 SearXNG 或 Brave。
search-no-json = SearXNG 拒绝了搜索。需要机器人所有者在其 settings.yml 的 `search.formats` 中加入 `json`。
search-no-engines = SearXNG 的各个引擎都没有结果，有些还没有响应。请稍后再试。
